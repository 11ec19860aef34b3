"""Any run of imports, refunds, exchanges, cancellations, decisions and failures, against a shop that keeps the truth.

The shop pays whatever kefu sends it, also refunds on its own, and exports by line or by order, with or without
kefu's refunds. Staff approve whatever kefu lets them, except where it says that it cannot tell: there they check.
"""

from collections import Counter
from contextlib import suppress
from decimal import Decimal
from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from kefu_tools.contract.errors import ConflictError
from kefu_tools.returns.review import after_import, hold_back
from kefu_tools.returns.staff import decide_refund, grant_refund, receive_return, settle
from kefu_tools.shop.records import Item
from kefu_tools.shop.shares import first_units, item_shares
from tests.shop.counter import sale

SKUS = ("TEE-M", "CUP", "POT")
skus, picks = st.sampled_from(SKUS), st.integers(0, 5)
lines = st.tuples(st.sampled_from((0, 50, 50, 100, Decimal("33.33"))), st.integers(1, 3))


class OneOrder(RuleBasedStateMachine):
    def __init__(self, shop, number):
        super().__init__()
        self.shop, self.store, self.number = shop, shop.store, number
        self.outside_units, self.outside_money = Counter(), Counter()
        self.sent, self.keys = set(), set()

    @initialize(
        lines=st.tuples(lines, lines, lines),
        off=st.sampled_from((0, Decimal("0.1"))),
        shipping=st.sampled_from((0, 8)),
        status=st.sampled_from(("unpaid", "paid", "delivered", "delivered")),
        by_line=st.booleans(),
        shows_kefus=st.booleans(),
        policy=st.fixed_dictionaries(
            {
                "goods_first": st.booleans(),
                "return_fee": st.sampled_from((0, 5)),
                "staff_limit": st.sampled_from((120, 3000)),
            }
        ),
    )
    def sell(self, lines, off, shipping, status, by_line, shows_kefus, policy):
        self.items = [Item(id=sku, name=sku, unit_price=p, quantity=n) for sku, (p, n) in zip(SKUS, lines, strict=True)]
        self.total = round(sum(item.unit_price * item.quantity for item in self.items) * (1 - off), 2) + shipping
        self.shipping, self.status, self.by_line, self.shows_kefus = shipping, status, by_line, shows_kefus
        self.shares = item_shares(sale(*self.items, total=self.total, shipping=shipping))
        self.shop.policy(**policy)
        self.export()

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

    @rule()
    def export(self):
        shown = [refund for refund in self.paid_by_kefu() if self.shows_kefus and refund.status == "paid"]
        units = sum((Counter(refund.quantities) for refund in shown), self.outside_units)
        items = [item.model_copy(update={"refunded_units": units[item.id] * self.by_line}) for item in self.items]
        refunded = sum(self.outside_money.values()) + sum(refund.amount for refund in shown)
        fields = {"status": self.status, "total": self.total, "shipping": self.shipping, "refunded": refunded}
        self.shop.sell(*items, number=self.number, **fields)
        after_import(self.store)

    @rule()
    def the_order_moves_on(self):
        self.status = "paid" if self.status == "unpaid" else "delivered"
        self.export()

    @rule(sku=skus)
    def the_shop_refunds_a_unit_itself(self, sku):
        [item], gone = [item for item in self.items if item.id == sku], self.units_out()[sku]
        before, after = (first_units(self.shares[sku], n, item.quantity, "CNY") for n in (gone, gone + 1))
        if self.status != "unpaid" and after > before and self.fits(after - before, {sku: 1}):
            self.outside_units[sku] += 1
            self.outside_money[sku] += after - before
            self.export()

    @rule()
    def webhooks_leave(self):
        for refund in self.store.refunds(self.number):
            if refund.status == "submitted" and refund.id not in self.keys:
                self.keys.add(refund.id)
                if not hold_back(self.store, refund.id):
                    assert self.store.ledger.recall(refund)  # Which takes it out of the outbox, as sending does.
                    self.sent.add(refund.id)

    @rule(pick=picks, status=st.sampled_from(("paid", "paid", "failed", "rejected")))
    def the_shop_reports(self, pick, status):
        self.webhooks_leave()
        if waiting := [refund for refund in self.paid_by_kefu() if refund.status == "submitted"]:
            self.store.ledger.set_status(waiting[pick % len(waiting)].id, status, actor="shop")

    # The customer

    def write(self, tool, **args):
        asked = self.shop.ask(tool, self.number, **args)
        if asked.proposal:
            assert asked.proposal.key not in self.keys, "a new action would be taken for an old one"
            self.keys.add(asked.proposal.key)
            self.shop.commit(asked)

    @rule(units=st.dictionaries(skus, st.integers(1, 2), max_size=2), kind=st.sampled_from(("no_reason", "quality")))
    def refund(self, units, kind):
        self.write("apply_refund", quantities=units, kind=kind)

    @rule(item_ids=st.lists(skus, max_size=1))
    def cancel(self, item_ids):
        self.write("cancel_order", item_ids=item_ids)

    @rule(new=st.sampled_from(("TEE-S", "TEE-XL")))
    def exchange(self, new):
        self.write("exchange_items", item_ids=["TEE-M"], new_skus=[new])

    @rule()
    def withdraw(self):
        self.write("withdraw_refund")

    # Staff

    @rule(pick=picks, yes=st.sampled_from((True, True, False)))
    def staff_decide(self, pick, yes):
        if not (tickets := self.tickets()):
            return
        ticket, who = tickets[pick % len(tickets)], (self.store, self.shop.caller)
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

    @rule(amount=st.sampled_from((None, Decimal(20))))
    def staff_grant(self, amount):
        if (amount or 0) <= self.store.account(self.number).sure_balance:
            with suppress(ConflictError):
                grant_refund(self.store, self.shop.caller, self.number, staff="lin", reason="sorry", amount=amount)

    # What must hold

    @invariant()
    def no_more_goes_back_than_was_paid(self):
        assert self.money_out() <= (0 if self.status == "unpaid" else self.total)
        assert all(refund.amount > 0 for refund in self.store.refunds(self.number))

    @invariant()
    def no_unit_is_paid_back_twice(self):
        # With only an order's figure, the last refund takes what money is left, and names every unit that may be.
        units = self.units_out() if self.by_line else self.units_out() - self.outside_units
        assert all(units[item.id] <= item.quantity for item in self.items)

    @invariant()
    def whatever_waits_has_a_ticket(self):
        waiting = {one.id for one in self.store.refunds(self.number) if one.status.startswith("awaiting")}
        waiting |= {exchange.id for exchange in self.store.exchanges(self.number) if exchange.is_open}
        assert waiting <= {ticket.refund_id or ticket.exchange_id for ticket in self.tickets()}

    def teardown(self):
        """Nothing is stranded: a customer who asks for it all gets it all, less fees, or a person has the case."""
        if not hasattr(self, "items"):
            return
        self.refund({}, "quality")
        self.cancel([])
        self.webhooks_leave()
        self.no_more_goes_back_than_was_paid()
        self.no_unit_is_paid_back_twice()
        fees = sum(refund.fee for refund in self.paid_by_kefu())
        if self.status != "unpaid" and not self.tickets() and self.total > self.shipping:
            assert self.money_out() + fees >= self.total - self.shipping - Decimal("0.05")
        for ticket in self.store.tickets.waiting():
            if ticket.exchange_id:
                self.store.ledger.set_exchange_status(ticket.exchange_id, "rejected", actor="shop")
            else:
                self.store.tickets.close(ticket.id)


@pytest.mark.parametrize("runs", [15, pytest.param(150, marks=pytest.mark.slow)])
def test_no_run_of_events_pays_twice_or_strands_money(shop, runs):
    numbers = (f"M{number}" for number in count(1))
    machine = settings(max_examples=runs, stateful_step_count=16)
    run_state_machine_as_test(lambda: OneOrder(shop, next(numbers)), settings=machine)
