"""Any run of imports, refunds, exchanges, cancellations, decisions and failures, against a shop that keeps the truth.

The shop pays whatever kefu sends it, also refunds on its own, and exports by line or by order, with or without
kefu's refunds. Staff approve whatever kefu lets them, except where it says that it cannot tell: there they check.
"""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

import pytest

from kefu_tools.contract.errors import ConflictError
from kefu_tools.returns.review import after_import, hold_back
from kefu_tools.returns.staff import decide_refund, grant_refund, receive_return, settle
from kefu_tools.shop.account import Account
from kefu_tools.shop.records import Item
from kefu_tools.shop.shares import first_units, item_shares
from tests.tools.counter import sale

SKUS = ("TEE-M", "CUP", "POT")
# How often each event comes.
EVENTS = {
    "refund": 6,
    "cancel": 2,
    "exchange": 2,
    "withdraw": 1,
    "staff_decide": 4,
    "staff_grant": 1,
    "webhooks_leave": 1,
    "the_shop_reports": 3,
    "the_shop_refunds_a_unit_itself": 3,
    "the_order_moves_on": 1,
    "export": 2,
}


class OneOrder:
    def __init__(self, shop, seed):
        self.shop, self.store, self.number = shop, shop.store, f"M{seed}"
        shop.caller = replace(shop.caller, thread=self.number)  # Or it would share an earlier order's open ticket.
        self.rng = random.Random(seed)
        self.outside_units, self.outside_money = Counter(), Counter()
        self.sent, self.keys = set(), set()
        prices = (0, 50, 50, 100, Decimal("33.33"))
        self.items = [Item(id=sku, name=sku, unit_price=self.any(*prices), quantity=self.any(1, 2, 3)) for sku in SKUS]
        self.shipping, self.status = self.any(0, 8), self.any("unpaid", "paid", "delivered", "delivered")
        goods = sum(item.unit_price * item.quantity for item in self.items) * self.any(1, Decimal("0.9"))
        self.total = round(goods, 2) + self.shipping
        self.shares = item_shares(sale(*self.items, total=self.total, shipping=self.shipping))
        self.by_line, self.shows_kefus = self.any(True, False), self.any(True, False)
        shop.policy(goods_first=self.any(True, False), return_fee=self.any(0, 5), staff_limit=self.any(120, 3000))
        self.export()

    def any(self, *choices):
        return self.rng.choice(choices)

    # The truth

    def paid_by_kefu(self):
        return [refund for refund in self.store.refunds(self.number) if refund.id in self.sent and refund.stands]

    def money_out(self):
        return sum(self.outside_money.values()) + sum(refund.amount for refund in self.paid_by_kefu())

    def units_out(self):
        return sum((Counter(refund.quantities) for refund in self.paid_by_kefu()), self.outside_units)

    def fits(self, amount, units):
        bought = Counter({item.id: item.quantity for item in self.items})
        return self.money_out() + amount <= self.total and self.units_out() + Counter(units) <= bought

    def tickets(self):
        return [ticket for ticket in self.store.tickets.of_order(self.number) if ticket.status != "closed"]

    # The shop

    def export(self):
        shown = [refund for refund in self.paid_by_kefu() if self.shows_kefus and refund.status == "paid"]
        units = sum((Counter(refund.quantities) for refund in shown), self.outside_units)
        items = [item.model_copy(update={"refunded_units": units[item.id] * self.by_line}) for item in self.items]
        refunded = sum(self.outside_money.values()) + sum(refund.amount for refund in shown)
        fields = {"status": self.status, "total": self.total, "shipping": self.shipping, "refunded": refunded}
        self.shop.sell(*items, number=self.number, **fields)
        after_import(self.store)

    def the_order_moves_on(self):
        self.status = "paid" if self.status == "unpaid" else "delivered"
        self.export()

    def the_shop_refunds_a_unit_itself(self):
        """Often one that the customer has asked kefu for too."""
        sku = self.any(*SKUS, *(name for one in self.store.refunds(self.number) for name in one.item_ids * 2))
        [item], gone = [item for item in self.items if item.id == sku], self.units_out()[sku]
        before, after = (first_units(self.shares[sku], n, item.quantity, "CNY") for n in (gone, gone + 1))
        if self.status != "unpaid" and after > before and self.fits(after - before, {sku: 1}):
            self.outside_units[sku] += 1
            self.outside_money[sku] += after - before
            self.export()

    def webhooks_leave(self):
        for refund in self.store.refunds(self.number):
            if refund.status == "submitted" and refund.id not in self.keys:
                self.keys.add(refund.id)
                if not hold_back(self.store, refund.id):
                    assert self.store.ledger.recall(refund)  # Which takes it out of the outbox, as sending does.
                    self.sent.add(refund.id)

    def the_shop_reports(self):
        self.webhooks_leave()
        if waiting := [refund for refund in self.paid_by_kefu() if refund.status == "submitted"]:
            status = self.any("paid", "paid", "paid", "failed", "rejected")
            self.store.ledger.set_status(self.any(*waiting).id, status, actor="shop")

    # The customer

    def write(self, tool, **args):
        asked = self.shop.ask(tool, self.number, **args)
        if asked.proposal:
            assert asked.proposal.key not in self.keys, "a new action would be taken for an old one"
            self.keys.add(asked.proposal.key)
            self.shop.commit(asked)

    def refund(self):
        units = {sku: self.any(1, 1, 2) for sku in self.rng.sample(SKUS, self.any(0, 1, 1, 1, 1, 2))}
        self.write("apply_refund", quantities=units, kind=self.any("no_reason", "quality"))

    def cancel(self):
        self.write("cancel_order", item_ids=self.rng.sample(SKUS, self.any(0, 1, 1)))

    def exchange(self):
        self.write("exchange_items", item_ids=["TEE-M"], new_skus=[self.any("TEE-S", "TEE-XL")])

    def withdraw(self):
        self.write("withdraw_refund")

    # Staff

    def staff_decide(self):
        if not (tickets := self.tickets()):
            return
        ticket, yes, who = self.any(*tickets), self.rng.random() < 0.85, (self.store, self.shop.caller)
        with suppress(ConflictError), self.store.database.write():
            if ticket.cause == "unclear_balance":
                self.webhooks_leave()
                standing = [one for one in self.store.refunds(self.number) if one.stands and one.id not in self.sent]
                units = sum((Counter(one.quantities) for one in standing), Counter())
                yes = yes and self.fits(sum(one.amount for one in standing), units)
            if ticket.kind == "approval" or (ticket.kind == "return" and not yes):
                decide_refund(*who, ticket.refund_id, approve=yes, staff="lin")
            elif ticket.kind == "return":
                receive_return(*who, ticket.refund_id, staff="lin")
            elif ticket.kind == "exchange":
                if self.store.ledger.exchange(ticket.exchange_id).status == "awaiting_return":
                    receive_return(*who, ticket.exchange_id, staff="lin")
                settle(*who, ticket.id, done=yes, staff="lin")

    def staff_grant(self):
        amount = self.any(None, Decimal(20), Decimal(20))
        if (amount or 0) <= self.store.account(self.number).sure_balance:
            with suppress(ConflictError):
                grant_refund(self.store, self.shop.caller, self.number, staff="lin", reason="sorry", amount=amount)

    # What must hold

    def no_more_goes_back_than_was_paid(self):
        assert self.money_out() <= (0 if self.status == "unpaid" else self.total)
        assert all(refund.amount > 0 for refund in self.store.refunds(self.number))

    def no_unit_is_paid_back_twice(self):
        # With only an order's figure, the last refund takes what money is left, and names every unit that may be.
        units = self.units_out() if self.by_line else self.units_out() - self.outside_units
        assert all(units[item.id] <= item.quantity for item in self.items)

    def whatever_waits_has_a_ticket(self):
        waiting = {one.id for one in self.store.refunds(self.number) if one.status.startswith("awaiting")}
        waiting |= {exchange.id for exchange in self.store.exchanges(self.number) if exchange.is_open}
        assert waiting <= {ticket.refund_id or ticket.exchange_id for ticket in self.tickets()}

    def nothing_is_stranded(self):
        """A customer who asks for it all gets it all, less fees, or a person has the case."""
        self.write("apply_refund", kind="quality")
        self.write("cancel_order")
        self.webhooks_leave()
        self.no_more_goes_back_than_was_paid()
        self.no_unit_is_paid_back_twice()
        fees = sum(refund.fee for refund in self.paid_by_kefu())
        if self.status != "unpaid" and not self.tickets() and self.total > self.shipping:
            assert self.money_out() + fees >= self.total - self.shipping - Decimal("0.05")

    def play(self):
        for event in self.rng.choices(list(EVENTS), list(EVENTS.values()), k=14):
            getattr(self, event)()
            print(self.number, event, self.shop.refunds(self.number))  # Shown if the run fails.
            self.no_more_goes_back_than_was_paid()
            self.no_unit_is_paid_back_twice()
            self.whatever_waits_has_a_ticket()
        self.nothing_is_stranded()


@pytest.mark.parametrize("seeds", [range(15), pytest.param(range(15, 120), marks=pytest.mark.slow)], ids=str)
def test_no_run_of_events_pays_twice_or_strands_money(shop, seeds):
    shop.home.catalog.update("TEE-S", stock=True)
    for seed in seeds:
        OneOrder(shop, seed).play()


@pytest.mark.slow
def test_the_runs_notice_a_missing_check_of_the_balance(shop, monkeypatch):
    monkeypatch.setattr(Account, "covers", lambda *_: True)
    with pytest.raises(AssertionError):
        for seed in range(200):
            OneOrder(shop, seed).play()
