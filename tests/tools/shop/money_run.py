"""Any run of imports, refunds, exchanges, cancellations, decisions and failures, against a shop that keeps the truth.

Staff approve whatever kefu lets them, except where it says that it cannot tell: there they check. The rules:

- no unit and no claim is paid twice;
- a customer never has both goods and money, or neither, without a ticket;
- every amount and outcome that they or staff are told is true.
"""

import csv
import random
import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from unittest.mock import patch

from sqlalchemy.exc import DBAPIError
from typer.testing import CliRunner

from kefu import Agent
from kefu.backup import back_up
from kefu.cli import app
from kefu.testing import ScriptedModel
from kefu_tools.contract.errors import ConflictError, UnavailableError
from kefu_tools.importers.orders import import_orders
from kefu_tools.language import show_money
from kefu_tools.services.shop_settings import WebhookSettings
from kefu_tools.services.webhooks import Webhook
from kefu_tools.shop.records import Refund
from tests.conftest import NOW
from tests.lost_commits import losing_a_commit
from tests.tools.counter import Counter as ShopCounter
from tests.tools.shop.true_shop import TrueShop

WEBHOOK = WebhookSettings(url="http://127.0.0.1:9/never-called", secret="whsec_" + "QUJD" * 10)
# How often each event comes.
EVENTS = {
    "refund": 6,
    "cancel": 4,
    "exchange": 3,
    "withdraw": 1,
    "staff_decide": 6,
    "staff_grant_a_part": 2,
    "two_staff_take_one_claim": 1,
    "a_commit_is_lost": 1,
    "webhooks_leave": 2,
    "a_file_leaves": 1,
    "the_shop_reports": 3,
    "the_shop_refunds_a_unit_itself": 2,
    "the_order_moves_on": 3,
    "the_shop_edits_the_order": 1,
    "export": 2,
    "an_old_export_comes": 2,
    "back_up_or_restore": 2,
}
# Long chains of events would seldom come by chance, so most runs start from one state and favour a few events.
THEMES = [
    ({}, ()),
    ({"has_shipped": False, "shows_signing": False}, ("cancel", "the_order_moves_on", "an_old_export_comes")),
    ({"is_paid": True, "has_shipped": True}, ("refund", "the_shop_reports", "back_up_or_restore")),
    ({"is_paid": True, "has_shipped": True}, ("exchange", "staff_decide", "staff_grant_a_part")),
    ({"is_paid": True, "has_shipped": False}, ("cancel", "the_shop_reports", "the_shop_edits_the_order")),
    ({"is_paid": True, "has_shipped": False, "shows_net": True}, ("cancel", "the_shop_refunds_a_unit_itself")),
]


class Run:
    """One order, in a home of its own."""

    def __init__(self, seed, empty_home):
        self.rng = random.Random(seed)
        start, favoured = THEMES[seed % len(THEMES)]
        self.weights = [12 if event in favoured else weight / 2 for event, weight in EVENTS.items()]
        self.truth = TrueShop(f"M{seed}", self.rng, **start)
        self.number, self.folder = self.truth.number, Path(self.truth.number).resolve()
        self.policy = {"goods_first": self.any(True, False), "return_fee": self.any(0, 5)}
        self.policy["staff_limit"] = self.any(120, 3000, 3000)
        self.exports, self.keys, self.before_shipping = [], set(), {}
        self.backup, self.was_restored = None, False
        shutil.copytree(empty_home, self.folder / "home")
        self.open(self.folder / "home")
        self.export()

    def open(self, home):
        self.agent = Agent(model=ScriptedModel(), home=home)
        self.shop, self.store, self.desk = ShopCounter(self.agent.home), self.agent.shop, self.agent.desk
        self.shop.policy(**self.policy)
        self.store.threads.claim("t1", "c1001")
        self.agent.home.settings = self.agent.settings.model_copy(update={"webhook": WEBHOOK})
        self.agent._running.start_thread = lambda work: None  # Events leave only when the run says so.

    def any(self, *choices):
        return self.rng.choice(choices)

    def refunds(self):
        return self.store.refunds(self.number)

    def tickets(self):
        """In the order that they were opened, which their random ids and a frozen clock do not give."""
        opened = [entry.detail["ticket"] for entry in self.store.audit.entries() if entry.event == "ticket.open"]
        waiting = [ticket for ticket in self.store.tickets.of_order(self.number) if ticket.status != "closed"]
        return sorted(waiting, key=lambda ticket: opened.index(ticket.id))

    def last_told(self):
        return self.desk.turns("t1")[-1].text

    # The shop

    def load(self, text):
        (self.folder / "orders.csv").write_text(text)
        import_orders(self.store, [self.folder / "orders.csv"])

    def export(self):
        self.exports.append(self.truth.export(f"{NOW - timedelta(days=1):%Y-%m-%d %H:%M}"))
        self.load(self.exports[-1])
        assert not (self.truth.has_shipped and self.shop.ask("query_order", self.number).data.get("can_cancel"))

    def an_old_export_comes(self):
        self.load(self.any(*self.exports))

    def the_order_moves_on(self):
        """It ships whatever it has not yet been told to stop. Cash on delivery is paid afterwards."""
        if not self.truth.has_shipped and (self.truth.is_paid or self.any(True, False)):
            if set(self.truth.prices) - self.truth.stopped:
                self.truth.ship()
        else:
            self.truth.is_paid = True
        self.export()

    def the_shop_refunds_a_unit_itself(self):
        """Often one that the customer has asked kefu for too."""
        sku = self.any(*self.truth.prices, *(name for one in self.refunds() for name in one.item_ids * 2))
        if (cost := self.truth.cost({sku: 1})) and self.truth.fits(cost, {sku: 1}):
            self.truth.own_units[sku] += 1
            self.export()

    def the_shop_edits_the_order(self):
        """The cups, once cancelled and paid back, make way for a pan, which she pays for."""
        truth = self.truth
        if truth.units_out["CUP"] == truth.bought["CUP"] and not (truth.has_shipped or truth.edited_out):
            truth.edited_out.add("CUP")
            truth.prices["PAN"], truth.bought["PAN"] = Decimal(180), 1
            self.export()

    def webhooks_leave(self):
        def receive(_webhook, event):
            self.truth.hear(event.event, event.payload)
            if event.event == "refund.submitted":
                self.truth.pay(Refund.model_validate(event.payload), "webhook")

        with patch.object(Webhook, "post", receive):
            self.agent.home.outbox.deliver_due(retry_now=True)

    def a_file_leaves(self):
        command = ["export", "refunds", "--status", "submitted", "--home", str(self.agent.settings.home)]
        for row in csv.DictReader(CliRunner().invoke(app, command).stdout.lstrip("\ufeff").splitlines()):
            self.truth.pay(self.store.ledger.refund(row["refund_id"]), "file")

    def the_shop_reports(self):
        self.webhooks_leave()
        if waiting := [one for one in self.refunds() if one.status == "submitted" and self.truth.has_paid(one)]:
            refund = self.any(*waiting)
            # An export that has shown it as paid cannot be taken back.
            status = "paid" if self.truth.shows_kefus or self.truth.shows_net else self.any("paid", "paid", "failed")
            self.store.ledger.set_status(refund.id, status, actor="shop")
            if status == "failed":
                self.truth.payments = [paid for paid in self.truth.payments if paid.id != refund.id]

    def back_up_or_restore(self):
        if self.backup is None:
            back_up(self.agent.home, backup := self.folder / "backup")
            self.backup = backup
        elif not self.was_restored:
            self.agent.close()
            self.open(self.backup)
            self.was_restored, self.keys = True, set()
            self.export()

    # The customer

    def write(self, tool, **args):
        asked = self.shop.ask(tool, self.number, **args)
        if not asked.proposal:
            return None
        assert asked.proposal.key not in self.keys, "a new action would be taken for an old one"
        self.keys.add(asked.proposal.key)
        earlier, receipt = len(self.refunds()), self.shop.commit(asked)
        if receipt.data.get("order_status") == "cancelled":
            assert not self.truth.sent_out, "a shipped order was cancelled"
        for refund in self.refunds()[earlier:]:
            assert refund.amount == asked.proposal.amount and show_money(refund.amount, "CNY") in receipt.text
            if refund.kind == "cancellation":
                assert not self.truth.sent_out & set(refund.item_ids), "shipped goods were cancelled"
                self.before_shipping[refund.id] = set(refund.item_ids)
            self.the_amount_is_the_units_price(refund)
        return asked.proposal

    def the_amount_is_the_units_price(self, refund):
        price = self.truth.cost(refund.quantities)
        is_plain = all(one.kind not in ("granted", "exchange") for one in self.refunds()) and not self.was_restored
        if refund.status != "awaiting_approval" and is_plain and not self.truth.own_units:
            assert price <= refund.amount + refund.fee <= price + self.truth.shipping, "not what those units cost"

    def refund(self):
        units = {sku: self.any(1, 1, 2) for sku in self.rng.sample(list(self.truth.prices), self.any(0, 1, 1, 1, 2))}
        self.write("apply_refund", quantities=units, kind=self.any("no_reason", "quality"))

    def cancel(self):
        self.write("cancel_order", item_ids=self.rng.sample(list(self.truth.prices), self.any(0, 1, 1, 1, 1, 1)))

    def exchange(self):
        size, difference = self.any(("TEE-S", -10), ("TEE-L", 0), ("TEE-XL", 15))
        if proposal := self.write("exchange_items", item_ids=["TEE-M"], new_skus=[size]):
            assert (proposal.amount or 0) == difference, "not the difference in price"

    def withdraw(self):
        self.write("withdraw_refund")

    # Staff

    def is_due(self):
        """What staff find when they check with the payment provider and the warehouse."""
        unpaid = [one for one in self.refunds() if one.stands and not self.truth.has_paid(one)]
        units = sum((Counter(one.quantities) for one in unpaid), Counter())
        shipped = any(self.before_shipping.get(one.id, set()) & self.truth.sent_out for one in unpaid)
        return not shipped and self.truth.fits(sum(one.amount for one in unpaid), units)

    def staff_decide(self):
        if not (tickets := [ticket for ticket in self.tickets() if ticket.kind != "hand_off"]):
            return
        ticket, yes = self.any(*tickets), self.rng.random() < 0.75
        if ticket.kind == "review":
            held = [one for one in self.refunds() if one.status == "held"]
            for refund in filter(self.truth.has_paid, held):
                self.store.ledger.set_status(refund.id, "paid", actor="shop")
            if all(map(self.truth.has_paid, held)) or any(one.status == "submitted" for one in self.refunds()):
                return
            yes = self.is_due()
        elif ticket.cause == "unclear_balance":
            yes = yes and self.is_due()
        decisions = self.desk.decisions(ticket)
        with suppress(ConflictError):
            getattr(self.desk, decisions[0] if yes or "receive" in decisions else "reject")(ticket.id, staff="lin")

    def can_spare(self, amount):
        unpaid = sum(one.amount for one in self.refunds() if one.stands and not self.truth.has_paid(one))
        return amount <= self.store.account(self.number).sure_balance and self.truth.fits(unpaid + amount, {})

    def call_for_a_person(self):
        return self.store.tickets.open(self.shop.caller, "A person, please")[0]

    def staff_grant_a_part(self):
        """Of a return that waits, or else of a line's price."""
        ticket = next((one for one in self.tickets() if one.kind == "return"), None) or self.call_for_a_person()
        waiting = self.store.ledger.refund(ticket.refund_id) if ticket.refund_id else None
        line = waiting.item_ids[0] if waiting and waiting.item_ids else "POT"
        if not self.can_spare(15) or self.truth.cost({line: 1}) <= 15 or self.truth.own_units or self.was_restored:
            return
        with suppress(ConflictError):
            self.desk.grant(
                ticket.id, staff="lin", reason="sorry", amount=Decimal(15), order_id=self.number, item_ids=[line]
            )
            granted = self.refunds()[-1]
            assert "¥15" in self.last_told() and "rejected" not in self.last_told()
            assert sum(granted.quantities.values()) <= (waiting.quantities.get(line, 1) if waiting else 1), (
                "units were taken"
            )
            assert self.truth.has_shipped or not granted.quantities, "she has neither the goods nor their price"

    def two_staff_take_one_claim(self):
        if not (self.truth.has_shipped and self.can_spare(60)):
            return
        usual, before, known = self.shop.caller, len(self.refunds()), {ticket.id for ticket in self.tickets()}
        for thread in ("t1", "phone"):
            self.shop.caller = replace(usual, thread=thread, now=NOW + timedelta(days=60))
            self.shop.ask("apply_refund", self.number, kind="quality", item_ids=["POT"])
        self.shop.caller = usual
        claims = [ticket for ticket in self.tickets() if ticket.id not in known and ticket.kind == "hand_off"]
        for ticket, staff in zip(claims, ("lin", "wei"), strict=False):
            with suppress(ConflictError):
                self.desk.grant(ticket.id, staff=staff, reason="a fault", amount=Decimal(30))
        assert len(self.refunds()) <= before + 1, "one claim was paid twice"
        assert len(claims) <= 1, "one claim has two tickets"

    def a_commit_is_lost(self):
        if not self.can_spare(7):
            return
        ticket, before = self.call_for_a_person(), len(self.refunds())
        try:
            with losing_a_commit(self.store.database, stored=self.any(True, False)):
                self.desk.grant(ticket.id, staff="lin", reason="sorry", amount=Decimal(7), order_id=self.number)
            reported = True
        except (ConflictError, UnavailableError, DBAPIError):
            reported = False
        assert reported == (len(self.refunds()) > before), "staff were told the wrong outcome"

    # What must hold

    def nothing_is_paid_twice(self):
        truth = self.truth
        assert truth.money_out <= truth.collected, "more went back than was paid"
        assert len({refund.id for refund in truth.payments}) == len(truth.payments), "a refund was paid twice"
        # With only an order's figure, the last refund takes what money is left, and names every unit that may be.
        assert (truth.units_out if truth.by_line else truth.units_out - truth.own_units) <= truth.bought, "a unit twice"

    def goods_and_money_have_a_ticket(self):
        ever = [ticket for ticket in self.store.tickets.of_order(self.number) if ticket.kind == "review"]
        for refund in self.refunds():
            if (
                refund.status in ("submitted", "paid")
                and self.before_shipping.get(refund.id, set()) & self.truth.sent_out
            ):
                assert ever, "she has both goods and money"
        for exchange in self.store.exchanges(self.number):
            if exchange.status == "rejected" and exchange.return_by:
                assert any(ticket.exchange_id == exchange.id for ticket in ever), "she has neither goods nor money"

    def whatever_waits_has_a_ticket(self):
        waiting = {one.id for one in self.refunds() if one.status.startswith("awaiting")}
        waiting |= {exchange.id for exchange in self.store.exchanges(self.number) if exchange.is_open}
        assert waiting <= {ticket.refund_id or ticket.exchange_id for ticket in self.tickets()}
        if any(one.status == "held" for one in self.refunds()):
            assert any("approve" in self.desk.decisions(ticket) for ticket in self.tickets() if ticket.kind == "review")

    def the_order_is_told_truly(self):
        order = self.shop.ask("query_order", self.number).data
        for item in order["items"]:
            assert Decimal(item.get("discount", 0)) == self.truth.discount(item["id"]) * item["quantity"], "discount"

    def nothing_is_stranded(self):
        """A customer who asks for it all gets it all, less fees, or a person has the case."""
        self.write("apply_refund", kind="quality")
        self.write("cancel_order")
        self.webhooks_leave()
        self.nothing_is_paid_twice()
        fees = sum(refund.fee for refund in self.truth.payments)
        if not self.tickets():
            assert self.truth.money_out + fees >= self.truth.collected - self.truth.shipping, "money is stranded"

    def play(self):
        try:
            self.the_order_is_told_truly()
            for event in self.rng.choices(list(EVENTS), self.weights, k=18):
                print(self.number, event, end=" ")  # Shown if the run fails.
                getattr(self, event)()
                print([(one.kind, str(one.amount), one.quantities, one.status) for one in self.refunds()])
                self.nothing_is_paid_twice()
                self.goods_and_money_have_a_ticket()
                self.whatever_waits_has_a_ticket()
            self.nothing_is_stranded()
        finally:
            self.agent.close()
            shutil.rmtree(self.folder)
