"""Where the shop's record and the ledger disagree, what is affected is held, and staff have one ticket for it."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kefu_tools.contract.errors import ConflictError, UnavailableError
from kefu_tools.shop.records import Item
from kefu_tools.shop.shares import line_prices
from kefu_tools.store.outgoing import hold_back, take_out
from kefu_tools.store.schema import outbox
from tests.tools.counter import CUP, POT, TEES, sale


def changed(item, **fields):
    return Item(**dict(item) | fields)


def leaves(shop):
    return hold_back(shop.store, shop.last().id) is None


def deliver_the_first_event(shop):
    event = next(shop.home.outbox.waiting())
    with shop.store.database.write() as connection:
        connection.execute(outbox.update().filter_by(id=event.id).values(delivered_at=shop.store.now()))


@pytest.fixture
def shipped_anyway(shop):
    shop.sell(CUP, POT, status="paid")
    shop.do("cancel_order")
    shop.sell(CUP, POT)
    return shop


@pytest.mark.parametrize("items", [[CUP], []])
def test_a_refund_still_leaves_once_the_shop_has_acted_on_its_cancellation(shop, items):
    shop.sell(CUP, status="paid")
    shop.do("cancel_order")
    deliver_the_first_event(shop)
    shop.sell(*items, status="cancelled")
    assert (leaves(shop), shop.tickets()) == (True, [])


def test_a_refund_still_leaves_once_the_shop_has_taken_its_cancelled_line_off_the_order(shop):
    shop.sell(CUP, POT, status="paid")
    shop.do("cancel_order", item_ids=["POT"])
    deliver_the_first_event(shop)
    shop.sell(CUP)
    assert (leaves(shop), shop.tickets(), shop.offer()) == (True, [], 100)


def test_a_line_that_went_before_the_shop_heard_of_its_cancellation_may_have_been_paid_back(shop):
    shop.sell(CUP, POT, status="paid")
    shop.do("cancel_order", item_ids=["POT"])
    shop.sell(CUP, status="paid")
    assert (leaves(shop), shop.tickets()) == (False, [("review", "refund_held")])


@pytest.mark.parametrize("read", [lambda store: store.order("A1"), lambda store: store.orders("c1001")])
def test_any_read_that_shows_a_cancelled_order_shipped_holds_its_refund_with_one_ticket(shipped_anyway, read):
    shop = shipped_anyway
    read(shop.store)
    read(shop.store)
    assert (shop.refunds(), shop.tickets()) == ([(400, "held")], [("review", "shipped_after_cancelling")])
    assert "on hold" in shop.ask("query_refund").text
    [cancellation] = shop.home.outbox.waiting()
    assert hold_back(shop.store, cancellation.id)


@pytest.mark.parametrize(
    ("decision", "statuses", "events", "words"),
    [
        ("approve", ["submitted"], ["refund.submitted"], "submitted"),
        ("reject", ["voided"], ["order.reinstated", "refund.voided"], "no longer cancelled"),
        ("complete", ["paid"], [], "has been paid"),
        ("grant", ["replaced", "submitted"], ["order.reinstated", "refund.replaced", "refund.submitted"], "¥350"),
    ],
)
def test_staff_settle_what_is_held_and_the_shop_and_the_customer_hear(
    shipped_anyway, decision, statuses, events, words
):
    shop = shipped_anyway
    assert not leaves(shop)
    told = shop.grant(shop.ticket("review"), amount=Decimal(350)) if decision == "grant" else shop.decide(decision)
    assert ([status for _, status in shop.refunds()], shop.events()[1:], words in told) == (statuses, events, True)
    assert (leaves(shop), shop.tickets()) == (statuses[-1] == "submitted", [])


def test_a_refund_that_had_left_before_its_goods_shipped_gets_a_ticket_and_leaves_no_more(shop):
    shop.sell(CUP, status="paid")
    shop.do("cancel_order")
    assert take_out(shop.store, shop.last(), "file") is None
    shop.sell(CUP)
    assert take_out(shop.store, shop.last(), "file")
    assert (shop.refunds(), shop.tickets()) == ([(100, "submitted")], [("review", "shipped_after_cancelling")])


def test_an_unpaid_order_that_ships_after_its_cancellation_can_be_reinstated(shop):
    shop.sell(CUP, status="unpaid")
    shop.do("cancel_order")
    shop.sell(CUP, status="shipped", total=0, owed=100)
    shop.store.order("A1")
    shop.decide("reject")
    assert (shop.store.order("A1").status, shop.tickets()) == ("shipped", [])


def test_a_release_cannot_pay_for_a_line_that_the_shop_shows_as_refunded(shop):
    shop.sell(CUP, POT)
    shop.do("apply_refund", item_ids=["CUP"])
    shop.sell(changed(CUP, refunded_units=1), POT)
    assert not leaves(shop)
    with pytest.raises(ConflictError, match="twice"):
        shop.decide("approve")


def test_a_settled_conflict_stays_settled_until_the_record_changes_again(shop):
    shop.sell(CUP, POT)
    shop.do("apply_refund", item_ids=["CUP"])
    for refunded in (100, 200):
        shop.sell(CUP, POT, refunded=refunded)
        assert not leaves(shop)
        shop.decide("approve")
        assert (shop.store.order("A1").refunded, shop.refunds(), shop.tickets()) == (refunded, [(100, "submitted")], [])


@pytest.mark.parametrize("record", [{"refunded": 500, "status": "refunded"}, {"refunded": 100}])
def test_more_refunded_than_paid_opens_a_ticket(shop, record):
    shop.sell(CUP, POT)
    shop.do("apply_refund")
    shop.mark("paid")
    shop.sell(CUP, POT, **record)
    assert [ticket.cause for ticket in shop.store.reconcile_all(["A1"])] == ["over_refunded"]


@pytest.mark.parametrize("net", [(changed(TEES, quantity=2), 100), (TEES, 100), (changed(TEES, quantity=2), 150)])
def test_a_record_that_is_net_of_a_refund_does_not_take_it_off_twice(shop, net):
    shop.sell(TEES)
    shop.do("apply_refund", quantities={"TEE-M": 1})
    shop.mark("paid")
    shop.sell(net[0], total=net[1])
    assert shop.offer() == 100


def test_a_live_order_that_changes_hands_holds_its_refund_and_hides_the_old_address(shop):
    shop.sell(CUP, POT, status="paid")
    shop.do("change_address", address="12 Secret Lane, Leeds")
    shop.do("cancel_order", item_ids=["CUP"])
    shop.sell(CUP, POT, status="paid", customer="bob", address="9 Bob Street")
    assert (shop.store.order("A1").address, shop.refunds()) == ("9 Bob Street", [(100, "held")])


def test_a_confirmation_is_not_paid_in_another_currency(shop):
    shop.sell(CUP)
    asked = shop.ask("apply_refund")
    shop.sell(CUP, currency="USD")
    with pytest.raises(UnavailableError):
        shop.commit(asked)


def test_an_exchange_whose_goods_the_shop_refunded_is_held(shop):
    shop.sell(TEES)
    shop.do("exchange_items", item_ids=["TEE-M"], new_skus=["TEE-L"])
    shop.sell(TEES, status="refunded")
    assert hold_back(shop.store, shop.store.exchanges("A1")[0].id)
    shop.decide("reject", shop.ticket("review"))
    assert (shop.events(), shop.tickets()) == (["exchange.rejected"], [])


def test_a_refund_that_a_file_has_carried_leaves_by_webhook_only_if_staff_release_it(shop):
    shop.sell(CUP)
    shop.do("apply_refund")
    assert [take_out(shop.store, shop.last(), "file") for _ in range(2)] == [None, None]
    assert (leaves(shop), shop.tickets()) == (False, [("review", "other_route")])
    shop.decide("approve")
    assert (leaves(shop), take_out(shop.store, shop.last(), "file")) == (True, "the webhook has it")


@pytest.mark.parametrize(
    ("record", "causes"),
    [
        ({"status": "unknown"}, ["shipping_unknown"] * 3),
        ({"status": "shipped", "total": 0, "owed": 100}, ["already_shipped", "already_shipped", "payment_unknown"]),
    ],
)
def test_what_is_not_known_to_be_unshipped_is_never_cancelled_or_redirected(shop, record, causes):
    shop.sell(CUP, **record)
    assert [shop.offer("cancel_order"), shop.offer("change_address", address="1 New Road"), shop.offer()] == causes


@pytest.mark.parametrize(
    ("tee", "record"),
    [({"tax": 12}, {"total": 162}), ({}, {"total": 162}), ({}, {"status": "paid", "total": 25, "owed": 125})],
)
def test_another_size_at_the_same_price_makes_no_difference_whatever_the_tax_or_deposit(shop, tee, record):
    shop.sell(changed(TEES, **tee), **record)
    assert shop.do("exchange_items", item_ids=["TEE-M"], new_skus=["TEE-L"]).data["difference"] in ("0", "0.00")


def test_a_discount_is_told_apart_from_the_tax(shop):
    shop.sell(changed(CUP, unit_price=60), total=Decimal("58.32"), tax=Decimal("4.32"))
    assert "came to ¥54 after a discount of ¥6. Tax of ¥4.32" in shop.ask("query_order").text


@given(st.lists(st.integers(1, 10**6), min_size=1, max_size=5), st.integers(0, 100), st.integers(0, 25))
def test_prices_and_discounts_add_up_to_the_list_and_taxes_to_the_orders(cents, percent_off, tax_rate):
    items = [Item(id=str(n), name="x", unit_price=Decimal(price) / 100) for n, price in enumerate(cents)]
    net = Decimal(sum(cents) * (100 - percent_off) // 100) / 100
    tax = round(net * tax_rate / 100, 2)
    prices = line_prices(sale(*items, total=net + tax, tax=tax))
    assert all(prices[item.id].price + prices[item.id].discount == item.unit_price for item in items)
    assert sum(line.tax for line in prices.values()) == tax
    assert abs(sum(line.price for line in prices.values()) - net) <= Decimal("0.01") * len(items)


def test_goods_of_a_failed_cancellation_that_then_ship_must_come_back_first(shop):
    shop.policy(goods_first=True)
    shop.sell(CUP, POT, status="paid")
    shop.do("cancel_order", item_ids=["POT"])
    shop.mark("failed")
    shop.sell(CUP, POT)
    assert shop.do("apply_refund", item_ids=["POT"]).data["status"] == "awaiting_return"


def test_a_unit_that_staff_settled_for_less_costs_the_other_goods_nothing_when_the_record_counts_it(shop):
    shop.sell(CUP, POT)
    shop.grant(amount=Decimal(15), item_ids=["POT"])
    shop.mark("paid")
    shop.sell(CUP, changed(POT, refunded_units=1), refunded=15)
    assert shop.offer(item_ids=["CUP"]) == 100


def test_the_rest_of_a_deposit_that_is_paid_after_the_cancellation_opens_a_ticket(shop):
    shop.sell(CUP, status="paid", total=30, owed=70)
    shop.do("cancel_order")
    shop.sell(CUP, status="paid")
    assert [ticket.cause for ticket in shop.store.reconcile_all(["A1"])] == ["paid_after_cancelling"]
