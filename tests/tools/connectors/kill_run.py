"""Kill kefu at each step of a refund, let another process take over, and count what the gateway paid.

    python -m tests.tools.connectors.kill_run

It uses the WooCommerce in KEFU_TEST_WOOCOMMERCE, or else the stand-in. A step is a write to kefu's database, or the
moment before or after a request to the shop. One more is while the gateway is at work.
"""

import itertools
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections import Counter
from datetime import UTC, datetime, timedelta

from sqlalchemy import event

from kefu import Agent
from kefu.testing import ScriptedModel, call
from kefu_tools.connectors.client import PlatformClient
from kefu_tools.services.outbox import Outbox
from kefu_tools.writeback.destination import Platform
from tests.tools.connectors.woo import open_admin, unique

IN_THE_GATEWAY = 0


def open_agent(home, settings, *script):
    agent = Agent("tools", model=ScriptedModel(script), home=home, settings=settings)
    agent.home.outbox.destinations.clear()  # Or a thread of its own would deliver, and steps would have no order.
    return agent


def deliver(agent, minutes_later=0):
    def clock():
        return datetime.now(UTC) + timedelta(minutes=minutes_later)

    Outbox(agent.shop.database, [Platform(agent.shop, clock)], clock).deliver_due(retry_now=True)


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def confirm_and_die(home, settings, customer, confirmation, fatal_step):
    steps, send = itertools.count(1), PlatformClient.send

    def step(*_):
        if next(steps) == fatal_step:
            die()

    def after_statement(connection, cursor, statement, *_):
        if not statement.startswith("SELECT") and not connection.connection.in_transaction:
            step()

    def sending(self, method, *args, **options):
        step()
        if method == "POST" and fatal_step == IN_THE_GATEWAY:
            threading.Timer(0.4, die).start()
        response = send(self, method, *args, **options)
        step()
        return response

    with open_agent(home, settings) as agent:
        PlatformClient.send = sending
        event.listen(agent.shop.database.engine, "commit", step)
        event.listen(agent.shop.database.engine, "after_cursor_execute", after_statement)
        agent.confirm(confirmation, customer=customer, thread=customer)
        deliver(agent)


def play(admin, processes, home, settings, action, fatal_step):
    """How it ended. None if there are fewer steps than that."""
    customer, gateway = f"{unique('ann')}@example.com", "slow" if fatal_step == IN_THE_GATEWAY else None
    order = admin.add_order(customer, shipped=action == "return", gateway=gateway)
    number, one_unit = order["number"], {str(order["line_items"][0]["id"]): 1}
    asked = call("cancel_order", order_id=number)
    if action == "return":
        asked = call("apply_refund", order_id=number, kind="no_reason", reason="too big", quantities=one_unit)
    with open_agent(home, settings, asked) as agent:
        pending = agent.ask(f"About order {number}: too big", customer=customer, thread=customer).pending

    doomed = processes.Process(target=confirm_and_die, args=(home, settings, customer, pending.id, fatal_step))
    doomed.start()
    doomed.join()
    if doomed.exitcode == 0:
        return None
    assert doomed.exitcode == -signal.SIGKILL

    with open_agent(home, settings) as agent:
        agent.confirm(pending.id, customer=customer, thread=customer)
        deliver(agent, minutes_later=1)
        if gateway:
            threading.Event().wait(3)
        deliver(agent, minutes_later=6)
        ending = "paid once, with no person"
        for ticket in agent.desk.waiting():
            ending = f"paid once, after staff released it ({ticket.cause})"
            agent.desk.approve(ticket.id, staff="sam")
            deliver(agent)
        refunds = agent.shop.refunds(number)
        told = sum("has been paid back" in turn.text for turn in agent.desk.turns(customer))
    ours = [refund.amount for refund in refunds if refund.status == "paid"]
    is_right = len(refunds) == len(admin.refunds(order)) == told == 1 and admin.paid_out(order) == ours
    return ending if is_right else f"WRONG: the gateway paid {admin.paid_out(order)}, and kefu has {refunds}"


def main():
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["kefu.agent", "kefu.testing"])
    endings = Counter()
    with open_admin() as admin, tempfile.TemporaryDirectory() as home:
        settings = {
            "woocommerce": {"url": admin.url, "key": admin.key, "secret": admin.secret},
            "shop": {"currency": "USD", "language": "en", "policy": {"pay_up_to": 100, "delivery_days": 3}},
            "knowledge": {"embeddings": "none"},
        }
        for action in ("return", "cancellation"):
            for fatal_step in itertools.count():
                if (ending := play(admin, processes, home, settings, action, fatal_step)) is None:
                    break
                endings[action, ending] += 1
    for (action, ending), count in endings.items():
        print(f"{action}: {count} {ending}")
    sys.exit(any(ending.startswith("WRONG") for _, ending in endings))


if __name__ == "__main__":
    main()
