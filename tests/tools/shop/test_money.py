"""No unit is paid back twice, and nothing that is due is lost, whatever the shop's own records say meanwhile."""

from decimal import Decimal

import pytest

from kefu_tools.contract.errors import ConflictError, MessageError
from kefu_tools.products.records import Product, Variant
from kefu_tools.returns.case import case_lines
from kefu_tools.returns.review import after_import
from kefu_tools.shop.records import Item
from kefu_tools.store.outgoing import hold_back
from tests.conftest import NOW, caller
from tests.tools.counter import CUP, POT, TEES

TV = Item(id="TV", name="TV", unit_price=5000)


def changed(item, **fields):
    return Item(**dict(item) | fields)


def decide(shop, approve=True):
    return shop.decide("approve" if approve else "reject", shop.ticket("approval"))


def grant(shop, **more):
    return shop.grant(**more)


@pytest.mark.parametrize("news", [{"status": "refunded"}, {"refunded": 5000}, {"refunded": 100}])
def test_staff_cannot_approve_what_the_shop_has_refunded_meanwhile(shop, news):
    shop.sell(TV)
    shop.do("apply_refund")
    shop.sell(TV, **news)
    with pytest.raises(ConflictError, match="twice"):
        decide(shop)
    assert (shop.refunds(), shop.events()) == ([(5000, "awaiting_approval")], [])


@pytest.mark.parametrize(
    ("items", "news", "held"),
    [
        ((CUP, POT), {"status": "refunded"}, True),
        ((CUP, POT), {"refunded": 100}, True),
        ((changed(CUP, refunded_units=1), POT), {}, True),
        ((CUP, changed(POT, refunded=300)), {"refunded": 300}, False),
        ((CUP, POT), {}, False),
    ],
)
def test_a_refund_that_the_shop_may_have_made_itself_goes_to_staff_and_not_out(shop, items, news, held):
    shop.sell(CUP, POT)
    shop.do("apply_refund", item_ids=["CUP"])
    shop.sell(*items, **news)
    assert bool(hold_back(shop.store, shop.last().id)) == held
    assert shop.tickets() == [("review", "refund_held")] * held


@pytest.mark.parametrize("shown", [{"refunded": 100}, {"refunded_units": 1}, {"refunded": 90, "refunded_units": 1}])
def test_a_line_that_the_shop_refunded_is_refused_and_the_rest_keep_their_price(shop, shown):
    shop.sell(changed(CUP, **shown), POT, refunded=shown.get("refunded", 0))
    assert (shop.offer(item_ids=["CUP"]), shop.offer(item_ids=["POT"]), shop.offer()) == ("already_refunded", 300, 300)


@pytest.mark.parametrize(
    ("status", "cup", "expected"),
    [
        ("paid", CUP, "awaiting_approval"),
        ("submitted", changed(CUP, refunded=100), "submitted"),
        ("submitted", CUP, "awaiting_approval"),
    ],
)
def test_kefus_own_refund_in_the_next_export_is_not_counted_twice(shop, status, cup, expected):
    shop.sell(CUP, POT)
    shop.do("apply_refund", item_ids=["CUP"])
    shop.mark(status)
    shop.sell(cup, POT, refunded=100)
    shop.do("apply_refund", item_ids=["POT"])
    assert shop.refunds()[-1] == (300, expected)


def test_two_waiting_refunds_cannot_each_pass_an_outside_refund_off_as_the_other(shop):
    shop.sell(CUP)
    grant(shop, amount=Decimal(40))
    grant(shop, amount=Decimal(40))
    shop.sell(CUP, refunded=50)
    assert all(hold_back(shop.store, refund.id) for refund in shop.store.refunds("A1"))
    with pytest.raises(ConflictError, match="name the amount"):
        grant(shop)


def test_what_the_shop_refunded_beforehand_is_not_taken_for_kefus_refund(shop):
    shop.sell(changed(TEES, refunded=50, refunded_units=1), refunded=50)
    shop.do("apply_refund", quantities={"TEE-M": 1})
    shop.mark("paid")
    assert (shop.offer(), shop.offer(quantities={"TEE-M": 2})) == (50, "too_many")


def test_a_line_goes_to_staff_when_an_outside_refund_may_have_been_for_it(shop):
    shop.sell(CUP, POT, refunded=100)
    shop.do("apply_refund", item_ids=["CUP"])
    assert shop.tickets() == [("approval", "unclear_balance")]


def test_a_refunded_line_that_comes_back_under_another_id_is_not_refunded_again(shop):
    shop.sell(CUP, POT)
    shop.do("apply_refund", item_ids=["CUP"])
    shop.sell(changed(CUP, id="MUG"), POT)
    assert shop.offer(item_ids=["MUG"]) == "lines_changed"
    assert shop.tickets() == [("hand_off", "lines_changed"), ("review", "lines_changed")]


def test_a_line_with_a_claim_open_on_the_platform_goes_to_a_person(shop):
    shop.sell(changed(CUP, disputed=True), POT)
    assert (shop.offer(item_ids=["CUP"]), shop.offer(item_ids=["POT"])) == ("disputed", 300)


@pytest.mark.parametrize("tool", ["cancel_order", "apply_refund"])
def test_a_cancellations_failed_refund_can_be_had_again(shop, tool):
    shop.sell(CUP, status="paid")
    first = shop.ask("cancel_order")
    shop.commit(first)
    shop.mark("failed")
    assert shop.tickets() == [("review", "refund_failed")]
    assert shop.ask(tool).proposal.key != first.proposal.key
    shop.do(tool)
    assert (shop.refunds(), shop.tickets()) == ([(100, "failed"), (100, "submitted")], [])
    assert (shop.offer(tool), shop.events().count("order.cancelled")) == ("cancelled", 1)


def test_an_order_that_was_paid_for_after_it_was_cancelled_gets_a_ticket_and_its_money(shop):
    shop.sell(CUP, status="unpaid")
    shop.do("cancel_order")
    assert shop.store.reconcile_all(["A1"]) == []
    shop.sell(CUP, status="paid")
    assert shop.store.reconcile_all(["A1"]) == shop.store.reconcile_all(["A1"])
    assert shop.tickets() == [("review", "paid_after_cancelling")]
    assert "¥100 of what you paid has not been refunded" in shop.ask("query_order").text
    shop.do("cancel_order")
    assert (shop.refunds(), shop.tickets()) == ([(100, "submitted")], [])


@pytest.mark.parametrize(
    ("approve", "status", "events"), [(True, "cancelled", ["order.cancelled", "refund.submitted"]), (False, "paid", [])]
)
def test_a_large_cancellation_cancels_only_once_it_is_approved(shop, approve, status, events):
    shop.sell(TV, status="paid")
    assert shop.do("cancel_order").data["status"] == "awaiting_approval"
    assert (shop.store.order("A1").status, shop.offer("cancel_order")) == ("paid", "already_refunded")
    assert "Once approved" not in decide(shop, approve)
    assert (shop.store.order("A1").status, shop.events()) == (status, events)


def test_a_cancellation_that_the_shop_rejects_is_undone(shop):
    shop.sell(CUP, status="paid")
    shop.do("cancel_order")
    shop.mark("rejected")
    assert (shop.store.order("A1").status, shop.offer("cancel_order")) == ("paid", "was_rejected")
    shop.sell(CUP)
    assert shop.offer() == 100


def test_a_cancellation_cannot_be_approved_once_the_order_has_shipped(shop):
    shop.sell(TV, status="paid")
    shop.do("cancel_order")
    shop.sell(TV, status="shipped")
    with pytest.raises(ConflictError, match="shipped"):
        decide(shop)


def test_a_free_gift_makes_no_refund_and_does_not_hold_the_shipping_back(shop):
    shop.sell(changed(CUP, discount=100), POT, shipping=8)
    assert (shop.offer(item_ids=["CUP"]), shop.offer(item_ids=["POT"])) == ("nothing_paid", 308)


def test_the_catalogues_tag_excludes_a_product_and_a_category_that_matches_nothing_is_warned_of(shop):
    cup = Variant(sku="CUP", price=100, currency="CNY", at=NOW)
    shop.home.catalog.save([Product(id="cup", name="Cup", keywords="blue, Final Sale", variants=[cup])])
    shop.sell(CUP, changed(POT, category="Swimwear"), TEES)
    shop.policy(no_return_categories=["final-sale", "swimwear", "underwear"])
    assert [shop.offer(item_ids=[name]) for name in ("CUP", "POT", "TEE-M")] == ["excluded", "excluded", 150]
    assert shop.offer(item_ids=["CUP"], kind="quality") == 100
    [warning] = after_import(shop.store)
    assert "underwear" in warning


def test_each_line_of_a_half_shipped_order_has_its_own_state(shop):
    shop.sell(changed(CUP, shipped=True), changed(POT, shipped=False), shipping=8)
    assert shop.store.order("A1").status == "shipped"
    assert (shop.offer(), shop.offer(item_ids=["POT"])) == (100, "not_shipped")
    assert (shop.offer("cancel_order"), shop.offer("cancel_order", item_ids=["CUP"])) == (300, "already_shipped")
    shop.do("cancel_order")
    assert (shop.store.order("A1").status, shop.events()) == ("shipped", ["order.items_cancelled", "refund.submitted"])
    assert shop.offer() == 108


def test_cancelling_the_last_line_cancels_the_order_and_gives_the_shipping_back(shop):
    shop.sell(CUP, POT, status="paid", shipping=8)
    shop.do("cancel_order", item_ids=["CUP"])
    assert shop.store.order("A1").status == "paid"
    shop.do("cancel_order", item_ids=["POT"])
    assert (shop.store.order("A1").status, shop.refunds()) == ("cancelled", [(100, "submitted"), (308, "submitted")])


def test_staff_grant_outside_the_policy_but_never_above_what_is_left(shop):
    shop.sell(CUP, POT, days_ago=40)
    grant(shop, amount=Decimal("30.50"))
    with pytest.raises(ConflictError, match=r"369\.50"):
        grant(shop, amount=Decimal(370))
    grant(shop)
    assert (shop.refunds(), shop.store.account("A1").balance) == ([(30.5, "submitted"), (369.5, "submitted")], 0)
    entries = [entry for entry in shop.store.audit.entries() if entry.event == "refund.granted"]
    assert [(entry.actor, entry.detail["reason"]) for entry in entries] == [("staff:lin", "goodwill")] * 2


@pytest.mark.parametrize("bad", [{"amount": Decimal(n)} for n in ("0", "-1", "NaN", "0.001")] + [{"reason": " "}])
def test_a_grant_needs_a_real_amount_and_a_reason(shop, bad):
    shop.sell(CUP)
    with pytest.raises(MessageError):
        grant(shop, **bad)


def test_goods_that_staff_pay_back_before_they_ship_are_cancelled(shop):
    shop.sell(CUP, status="paid")
    grant(shop, amount=Decimal(10))
    assert shop.store.order("A1").status == "paid"
    grant(shop)
    assert (shop.store.order("A1").status, "order.cancelled" in shop.events()) == ("cancelled", True)


def test_a_line_that_staff_settled_for_less_is_not_refunded_again(shop):
    shop.sell(CUP, POT)
    grant(shop, amount=Decimal(60), item_ids=["CUP"])
    assert (shop.offer(item_ids=["CUP"]), shop.offer()) == ("already_refunded", 300)


def test_a_case_gives_staff_the_dates_the_verdict_and_what_is_left(shop):
    shop.sell(CUP, POT, days_ago=10)
    shop.do("apply_refund", kind="quality", item_ids=["CUP"])
    case = "\n".join(case_lines(shop.store, "A1", "en"))
    for fact in ("19 June 2026", "closed on 26 June", "open until 4 July", "¥100 for Cup, submitted", "¥300 of ¥400"):
        assert fact in case
    assert "可退余额：¥300" in case_lines(shop.store, "A1", "zh")[-1]


def test_an_email_address_finds_its_orders_whatever_its_case(shop):
    shop.sell(CUP, customer="buyer.One@example.com")
    shop.caller = caller(customer="Buyer.one@example.com")
    assert (shop.offer(), len(shop.ask("list_orders", None).data["orders"])) == (100, 1)
    shop.caller = caller(customer="C1001")
    assert shop.offer(order_id="88231") == "not_found"
