"""Propose, confirm, check again, commit once."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal

import pytest
from langchain_core.tools import ToolException, tool
from langgraph.types import Command, interrupt

from kefu import KefuError
from kefu.testing import call
from kefu_tools.shop.records import Item
from kefu_tools.store.confirmations import Confirmations
from kefu_tools.store.orders import StoredOrders
from tests.conftest import NOW
from tests.scripts import (
    CONFIG,
    amounts,
    assert_every_call_has_a_result,
    each_strategy,  # noqa: F401
    only,
    refund,
)
from tests.tools.counter import CUP, POT, TEES, sale, tee_shirt


class Crash(BaseException):
    """Ends a turn where it stands. The campaign does the same with real kills."""


def crash(*_):
    raise Crash


def coupon_tool(sent, fault=None):
    @tool
    def send_coupon(code: str) -> str:
        """Send a coupon."""
        sent.append(code)
        if fault:
            raise fault
        return f"Coupon {code} sent."

    send_coupon.metadata = {"write": True}
    return send_coupon


def test_nothing_is_written_until_confirmed_and_confirming_again_gives_the_same_receipt(each_database, start):
    agent = start(refund(), "You're welcome.")
    pending = agent.ask("Refund 88231").pending
    assert amounts(agent) == []
    receipt = agent.confirm(pending.id)
    assert agent.confirm(pending.id).text == receipt.text
    agent.ask("Thanks")
    assert agent.confirm(pending.id).text == receipt.text
    assert amounts(agent) == [1999]
    assert agent.shop.refunds("88231")[0].id in receipt.text


@pytest.mark.parametrize("resume", ["confirm", "ask", "invoke"])
def test_a_crash_between_the_commit_and_the_checkpoint_refunds_once(start, monkeypatch, resume):
    agent = start(refund())
    pending = agent.ask("Refund 88231").pending
    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(Confirmations, "finish", crash)
        agent.confirm(pending.id)
    restarted = start(refund(), "Anything else?")
    if resume == "confirm":
        restarted.confirm(pending.id)
    elif resume == "ask":
        assert restarted.ask("Refund 88231").pending is None
    else:
        restarted.graph.invoke(None, CONFIG)
    assert amounts(restarted) == [1999]
    assert restarted.shop.refunds("88231")[0].id in "".join(turn.reply.text for turn in restarted.turns())


@only("tools")
def test_a_refund_beside_a_tool_that_interrupts_is_confirmed_first_and_made_once(start):
    @tool
    def ask_colour() -> str:
        """Ask for a colour."""
        return interrupt("Which colour?")

    agent = start([refund(), call("ask_colour")], tools=[ask_colour])
    reply = agent.ask("Refund 88231")
    assert amounts(agent) == []
    for _ in range(2):
        agent.graph.invoke(Command(resume=True), CONFIG)
    assert "Which colour?" in reply.text
    assert amounts(agent) == [1999]


def test_a_late_yes_for_one_order_never_approves_another(start):
    agent = start(refund("88231"), refund("70003"))
    first, second = agent.ask("Refund 88231").pending, agent.ask("Make that 70003").pending
    with pytest.raises(KefuError, match="lapsed"):
        agent.confirm(first.id)
    with pytest.raises(KefuError):
        agent.graph.invoke(Command(resume={"id": first.id, "confirm": True}), CONFIG)
    assert amounts(agent) + amounts(agent, "70003") == []
    agent.confirm(second.id)
    assert (amounts(agent), amounts(agent, "70003")) == ([], [299])


@only("tools")
@pytest.mark.parametrize(
    ("words", "refunded"),
    [("yes", [1999]), ("确认", [1999]), ("好的，确认！", [1999]), ("no", []), ("不用了", [])],
)
def test_a_plain_yes_or_no_in_the_chat_is_the_answer(start, words, refunded):
    agent = start(refund())
    agent.ask("Refund 88231")
    assert agent.ask(words).usage.model_calls == 0
    assert (amounts(agent), agent.pending()) == (refunded, None)


@only("tools", "react")
@pytest.mark.parametrize("words", ["yes, but only half", "What time is it?"])
def test_any_other_message_is_answered_and_the_confirmation_is_asked_again(start, words):
    agent = start(refund(), respond=lambda _: "I see.")
    asked = agent.ask("Refund 88231")
    again = agent.ask(words)
    assert (again.text, again.pending, amounts(agent)) == (f"I see.\n{asked.text}", asked.pending, [])
    assert "waiting for their yes or no: Refund ¥1,999" in agent.model.requests[-1].text
    agent.ask("yes")
    assert amounts(agent) == [1999]
    assert_every_call_has_a_result(agent.history())


@only("tools", "react")
def test_a_yes_with_a_question_confirms_and_then_answers(start):
    agent = start(refund(), call("query_order", order_id="70001"), "Your lamp has not shipped.")
    agent.ask("Refund 88231")
    reply = agent.ask("Yes, thank you. Also, has my lamp shipped?")
    receipt, answer = reply.text.rsplit("\n", 1)
    assert (agent.shop.refunds("88231")[0].id in receipt, answer) == (True, "Your lamp has not shipped.")
    assert ([step.tool for step in reply.steps], reply.status) == (["apply_refund", "query_order"], "answered")
    assert agent.pending() is None


def test_a_no_with_a_correction_declines_and_goes_on(start):
    agent = start(refund(), call("cancel_order", order_id="70001"))
    first = agent.ask("Refund 88231").pending
    reply = agent.ask("No, I meant cancel 70001")
    assert [action.order_id for action in reply.pending.actions] == ["70001"]
    assert agent.shop.confirmations.get(first.id, "c1001").status == "declined"


def test_a_commit_whose_answer_is_lost_is_looked_up(each_database, start, monkeypatch):
    agent = start(refund())
    pending, database = agent.ask("Refund 88231").pending, agent.home.database
    write, lost = database.write, []

    @contextmanager
    def losing_the_answer(*locks):
        is_outermost = database._joined() is None
        with write(*locks) as connection:
            yield connection
        if is_outermost and amounts(agent) and not lost:
            lost.append(True)
            raise ConnectionError("The link dropped after COMMIT.")

    monkeypatch.setattr(database, "write", losing_the_answer)
    receipt = agent.confirm(pending.id).text
    assert (lost, amounts(agent), agent.shop.refunds("88231")[0].id in receipt) == ([True], [1999], True)


@only("tools")
def test_a_confirmation_expires(start):
    agent = start(refund(), refund())
    by_button, typed = (agent.ask("Refund 88231", thread=thread).pending for thread in "ab")
    later = start(now=typed.expires_at)
    with pytest.raises(KefuError, match="lapsed"):
        later.confirm(by_button.id, thread="a")
    assert "expired" in later.ask("yes", thread="b").text
    assert amounts(later) == []


@only("tools")
def test_the_policy_and_the_amount_are_checked_again_at_the_commit(start):
    agent = start(refund(kind="no_reason"), refund("70003"), now=NOW.replace(hour=23, minute=59))
    window, price = agent.ask("Return 88231", thread="a").pending, agent.ask("Refund 70003", thread="b").pending
    StoredOrders(agent.shop.database).save([agent.shop.order("70003").model_copy(update={"total": Decimal(350)})])
    later = start(now=NOW.replace(hour=0, minute=0) + timedelta(days=1))
    assert "closed" in later.confirm(window.id, thread="a").text
    assert "changed" in later.confirm(price.id, thread="b").text
    assert amounts(later) + amounts(later, "70003") == []


@only("tools")
def test_two_threads_confirming_one_order_at_once_refund_it_once(each_database, start):
    agent = start(refund(), refund(kind="no_reason"))
    asked = [agent.ask("Refund 88231", thread=thread).pending.id for thread in "ab"]
    with ThreadPoolExecutor() as pool:
        receipts = list(pool.map(agent.confirm, asked))
    assert amounts(agent) == [1999]
    assert all(agent.shop.refunds("88231")[0].id in receipt.text for receipt in receipts)


@only("tools")
def test_items_share_the_discount_and_never_add_up_to_more_than_was_paid(start):
    agent = start(*(refund(item_ids=ids) for ids in (["a"], ["a", "b"], None)), respond=lambda _: "I see.")
    items = tuple(Item(id=name, name=name, unit_price=Decimal(50)) for name in "abc")
    order = agent.shop.order("88231").model_copy(update={"items": items, "total": Decimal(100)})
    StoredOrders(agent.shop.database).save([order])
    agent.confirm(agent.ask("Refund part of 88231").pending.id)
    agent.confirm(agent.ask("And the rest of 88231").pending.id)
    assert amounts(agent) == [Decimal("33.34"), Decimal("66.66")]


def test_several_actions_share_one_confirmation(start):
    moved = call("change_address", order_id="70001", address="1 Century Avenue")
    agent = start([refund("88231"), refund("70003"), moved])
    pending = agent.ask("Refund 88231 and 70003, and send 70001 to 1 Century Avenue").pending
    assert len(pending.actions) == 3
    agent.confirm(pending.id)
    assert (amounts(agent), amounts(agent, "70003")) == ([1999], [299])
    assert agent.shop.order("70001").address == "1 Century Avenue"


@only("tools")
def test_an_order_is_cancelled_once_and_only_before_it_ships(start):
    cancel = [call("cancel_order", order_id=order) for order in ("70001", "70002")]
    agent = start(cancel, cancel, "Neither can be cancelled.")
    agent.confirm(agent.ask("Cancel 70001 and 70002").pending.id)
    assert agent.ask("Cancel 70001 and 70002").pending is None
    assert [agent.shop.order(order).status for order in ("70001", "70002")] == ["cancelled", "shipped"]
    assert (amounts(agent, "70001"), amounts(agent, "70002")) == ([199], [])


@only("tools")
def test_a_refund_above_the_staff_limit_waits_on_a_ticket(start):
    agent = start(refund("70004"))
    assert agent.confirm(agent.ask("Refund 70004").pending.id).status == "handed_off"
    [ticket] = agent.desk.waiting()
    assert agent.shop.refunds("70004")[0].status == "awaiting_approval"
    agent.desk.approve(ticket.id, staff="lin")
    assert agent.shop.refunds("70004")[0].status == "submitted"


def test_read_only_refuses_a_write_that_the_model_calls_anyway(start):
    sent = []
    pending = start(refund()).ask("Refund 88231", thread="before").pending
    agent = start([refund(), call("send_coupon", code="A1")], "I can't.", read_only=True, tools=[coupon_tool(sent)])
    assert [step.outcome for step in agent.ask("Refund 88231").steps] == ["refused", "refused"]
    agent.confirm(pending.id)
    assert (amounts(agent), sent) == ([], [])
    assert "apply_refund" not in agent.model.requests[0].text + str(agent.model.requests[0].tools)


def test_a_users_own_write_is_made_once_for_each_confirmation(start):
    sent = []
    agent = start(*[call("send_coupon", code="A1")] * 2, "It was sent before.", tools=[coupon_tool(sent)])
    pending = agent.ask("A coupon, please").pending
    assert sent == []
    assert agent.confirm(pending.id).text == agent.confirm(pending.id).text
    assert sent == ["A1"]
    agent.confirm(agent.ask("Again").pending.id)
    agent.confirm(pending.id)
    assert sent == ["A1", "A1"]


def test_a_users_write_that_refuses_is_reported_as_not_done(start):
    agent = start(call("send_coupon", code="A1"), tools=[coupon_tool([], ToolException("It has expired."))])
    reply = agent.confirm(agent.ask("A coupon, please").pending.id)
    assert (reply.text, agent.desk.waiting()) == ("Not done: send coupon (code: A1). It has expired.", [])


@only("tools")
def test_an_outside_write_that_fails_midway_goes_to_staff_and_is_never_repeated(start):
    sent = []
    agent = start(*[call("send_coupon", code="A1")] * 2, "Staff have it.", tools=[coupon_tool(sent, OSError())])
    assert agent.confirm(agent.ask("A coupon, please").pending.id).status == "handed_off"
    assert agent.ask("Again").pending is None
    assert (sent, len(agent.desk.waiting())) == (["A1"], 1)


@pytest.mark.parametrize("extra", [{"item_id": "S10-PRO"}, {"amount": 5000}])
def test_a_misspelt_or_invented_argument_is_rejected(start, extra):
    reply = start(refund(**extra), "Which item?").ask("Refund 88231")
    assert (reply.steps[0].outcome, reply.pending) == ("invalid", None)
    assert next(iter(extra)) in reply.steps[0].observation


@only("tools")
@pytest.mark.parametrize(("tool", "status"), [("apply_refund", "delivered"), ("cancel_order", "paid")])
def test_two_lines_in_one_confirmation_get_the_amounts_shown_and_then_the_shipping(start, tool, status):
    def step(**args):
        return refund("A1", **args) if tool == "apply_refund" else call(tool, order_id="A1", **args)

    agent = start([step(item_ids=["CUP"]), step(item_ids=["POT"])], step())
    StoredOrders(agent.shop.database).save([sale(CUP, POT, shipping=8, status=status)])
    pending = agent.ask("Neither the cup nor the pot of A1").pending
    assert "¥8 of shipping" in agent.confirm(pending.id).text
    assert amounts(agent, "A1") == [action.amount for action in pending.actions] == [100, 300]
    agent.confirm(agent.ask("The shipping of A1 too").pending.id)
    assert amounts(agent, "A1") == [100, 300, 8]


@only("tools", "rewoo")  # With one call a step, a turn ends at the first write on each order that it names.
def test_a_return_an_exchange_and_a_request_go_from_the_customer_through_staff(each_database, start):
    exchange = call("exchange_items", order_id="A1", item_ids=["TEE-M"], new_skus=["TEE-S"], reason="too big")
    invoice = call("open_request", kind="invoice", order_id="A1", details={"title": "Acme", "tax_id": "none"})
    sent = call("report_return", order_id="A1", tracking_number="YT55500011")
    settings = {"shop": {"policy": {"goods_first": True, "return_address": "8 Dock Road"}}}
    agent = start([refund("A1", quantities={"TEE-M": 2}), exchange, invoice], sent, settings=settings)
    agent.home.catalog.save([tee_shirt()])
    StoredOrders(agent.shop.database).save([sale(TEES)])
    receipt = agent.confirm(agent.ask("A1: two back, one in S, and an invoice for Acme").pending.id)
    assert [card["type"] for card in receipt.cards] == ["refund", "exchange", "request"]
    agent.confirm(agent.ask("I sent A1 back as YT55500011").pending.id)
    tickets = {ticket.kind: ticket.id for ticket in agent.desk.waiting()}
    for kind in ("return", "exchange"):
        agent.desk.receive(tickets[kind], staff="lin")
    for kind in ("exchange", "request"):
        agent.desk.complete(tickets[kind], staff="lin")
    assert (amounts(agent, "A1"), agent.desk.waiting()) == ([100, 10], [])
    assert tickets["request"] in agent.turns()[-1].text
