"""A return from asking to the money: units, fees, goods first, and thinking better of it."""

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from kefu.cli.ledger import app
from kefu_tools.addresses.rules import is_an_address
from kefu_tools.contract.errors import ConflictError
from kefu_tools.returns.views import working_days_after
from kefu_tools.shop.records import guest_of
from tests.conftest import caller
from tests.tools.counter import CUP, POT, TEES

ADDRESS = "8 Dock Road, Leeds"


def receive(shop):
    return shop.decide("receive")


def test_units_go_back_one_at_a_time_and_add_up_to_what_was_paid(shop):
    shop.sell(TEES, total=108, shipping=8)
    keys = set()
    for _ in range(3):
        asked = shop.ask("apply_refund", quantities={"TEE-M": "1"})
        keys.add(asked.proposal.key)
        shop.commit(asked)
    assert [amount for amount, _ in shop.refunds()] == [Decimal("33.33"), Decimal("33.33"), Decimal("41.34")]
    assert (len(keys), shop.offer(quantities={"TEE-M": 1})) == (3, "already_refunded")


@pytest.mark.parametrize(
    ("policy", "kind", "amount", "words"),
    [
        ({}, "no_reason", 108, "¥108"),
        ({"return_fee": 6}, "no_reason", 102, "¥100 for the goods, plus ¥8 of shipping, less a return fee of ¥6"),
        ({"refund_shipping": False}, "no_reason", 100, "without the shipping"),
        ({"return_fee": 6, "refund_shipping": False}, "quality", 108, "¥108"),
    ],
)
def test_the_confirmation_shows_the_sum_and_what_the_shop_keeps_stays_kept(shop, policy, kind, amount, words):
    shop.sell(CUP, shipping=8)
    shop.policy(**policy)
    asked = shop.ask("apply_refund", kind=kind)
    assert (asked.proposal.amount, words in asked.proposal.summary) == (amount, True)
    shop.commit(asked)
    assert (shop.offer(), shop.offer(kind="quality")) == ("already_refunded", "already_refunded")


def test_an_earlier_fee_does_not_come_back_with_the_last_item_and_a_fee_never_makes_a_debt(shop):
    shop.sell(CUP, POT)
    shop.policy(return_fee=100)
    assert shop.offer(item_ids=["CUP"]) == "fee_too_high"
    shop.do("apply_refund", item_ids=["POT"])
    assert shop.offer(kind="quality") == 100


def test_with_goods_first_no_money_leaves_until_the_shop_has_the_goods(shop):
    shop.sell(CUP)
    shop.policy(goods_first=True, return_address=ADDRESS)
    receipt = shop.do("apply_refund")
    assert (ADDRESS in receipt.text, "by 6 July 2026" in receipt.text, receipt.ends) == (True, True, None)
    with pytest.raises(ConflictError):
        shop.mark("paid")
    shop.do("report_return", tracking_number="sf 555000111")
    assert (shop.refunds(), shop.tickets()) == ([(100, "awaiting_return")], [("return", None)])
    assert "SF555000111" in shop.ask("query_refund").text
    assert "received your return" in receive(shop)
    assert (shop.refunds(), shop.tickets()) == ([(100, "submitted")], [])
    assert shop.events() == ["refund.awaiting_return", "refund.goods_sent", "refund.submitted"]
    assert ADDRESS not in shop.ask("query_refund").text


def test_two_returns_give_the_address_once(shop):
    shop.sell(CUP, POT)
    shop.policy(goods_first=True, return_address=ADDRESS)
    shop.do("apply_refund", item_ids=["CUP"])
    assert shop.ask("query_order").text.count(ADDRESS) == 1


def test_a_large_return_needs_both_the_approval_and_the_goods(shop):
    shop.sell(POT)
    shop.policy(goods_first=True, return_address=ADDRESS, staff_limit=100)
    assert ADDRESS not in shop.do("apply_refund").text
    with pytest.raises(ConflictError):
        receive(shop)
    assert ADDRESS in shop.decide("approve")
    assert (shop.refunds(), shop.tickets()) == ([(300, "awaiting_return")], [("return", None)])
    receive(shop)
    assert shop.refunds() == [(300, "submitted")]


def test_goods_that_are_back_are_not_asked_for_again_when_their_refund_fails(shop):
    shop.sell(CUP)
    shop.policy(goods_first=True)
    shop.do("apply_refund")
    assert "submitted" in CliRunner().invoke(app, ["refund", shop.last().id, "--status", "received"]).output
    shop.mark("failed")
    shop.do("apply_refund")
    assert (shop.refunds()[-1], shop.tickets()) == ((100, "submitted"), [])


@pytest.mark.parametrize("number", ["A1", "SFA1", "tomorrow", "=1+1"])
def test_what_cannot_be_the_returns_tracking_number_is_asked_about(shop, number):
    shop.sell(CUP)
    assert shop.offer("report_return", tracking_number="YT123456") == "refused"
    shop.do("apply_refund")
    assert shop.ask("report_return", tracking_number=number).ends == "needs_input"


@pytest.mark.parametrize("policy", [{}, {"goods_first": True}, {"staff_limit": 0}])
def test_a_withdrawn_refund_is_never_sent_and_can_be_asked_for_again(shop, policy):
    shop.sell(CUP)
    shop.policy(**policy)
    first = shop.ask("apply_refund")
    shop.commit(first)
    shop.do("withdraw_refund")
    assert (shop.refunds(), shop.tickets()) == ([(100, "withdrawn")], [])
    assert "refund.submitted" not in shop.events()
    assert shop.ask("apply_refund").proposal.key != first.proposal.key


def test_a_refund_that_the_shop_may_be_paying_is_not_withdrawn(shop):
    shop.sell(CUP)
    shop.do("apply_refund")
    assert shop.last().id in CliRunner().invoke(app, ["export", "refunds", "--status", "submitted"]).output
    assert (shop.offer("withdraw_refund"), len(shop.tickets())) == ("too_late_to_withdraw", 1)
    assert shop.offer("withdraw_refund", "56789") == "refused"


def test_results_give_prices_discounts_and_a_refunds_latest_day(shop):
    shop.sell(CUP, POT, total=360)
    assert (
        "Cup (item CUP) is priced at ¥100 each, and came to ¥90 after a discount of ¥10."
        in shop.ask("query_order").text
    )
    assert "approved on 28 June 2026, so it should reach you by 1 July 2026" in shop.ask("query_refund", "56789").text


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_line_of_a_read_has_a_gist_and_the_text_is_the_lines(shop, language):
    shop.caller = caller(language)
    for order in shop.store.orders("c1001"):
        result = shop.ask("query_order", order.id)
        assert all(line.gist and line.text in result.text for line in result.lines)
        assert order.id in result.lines[0].text and result.lines[0].always
    *orders, spent = shop.ask("list_orders", None).lines
    assert orders[0].gist == "70001: Bit desk lamp, ¥199, not shipped, placed yesterday, the newest"
    assert spent.gist == "9 orders, total spent ¥10,550"


def test_no_line_says_only_that_a_parcel_was_signed_for(shop):
    [signed] = [line.text for line in shop.ask("query_order", "88231").lines if "signed for" in line.text]
    assert "If it has not reached you" in signed


def test_a_guest_has_one_order_and_its_refund_goes_to_the_real_customer(shop):
    shop.caller = caller(customer=guest_of("88231"))
    assert [order["order_id"] for order in shop.ask("list_orders", None).data["orders"]] == ["88231"]
    assert shop.offer(order_id="70003") == "not_found"
    shop.do("apply_refund", "88231")
    assert shop.last("88231").customer_id == "c1001"


@given(st.dates(date(2020, 1, 1), date(2040, 1, 1)), st.integers(1, 30))
def test_the_latest_day_is_that_many_weekdays_on(day, count):
    latest = working_days_after(day, count)
    between = [date.fromordinal(n) for n in range(day.toordinal() + 1, latest.toordinal() + 1)]
    assert (sum(one.weekday() < 5 for one in between), latest.weekday() < 5) == (count, True)


@pytest.mark.parametrize(
    "address",
    [
        *("1 Century Avenue", "221B Baker Street, London", "Hauptstraße 5, Berlin", "Rose Cottage, Mill Lane, Diss"),
        *(
            "上海市浦东新区世纪大道100号",
            "北京市朝阳区望京SOHO",
            "世纪大道１号",
            "上海浦东张江科苑八号楼",
            "東京都渋谷区神南1-2-3",
        ),
    ],
)
def test_an_address_has_a_place_and_a_door(address):
    assert is_an_address(address)


@pytest.mark.parametrize(
    "words",
    [
        "my office",
        "my mum's place in Leeds",
        "my office on the 3rd floor",
        "Room 5",
        "公司",
        "我公司3楼",
        "上海市",
        "我妈家那个小区",
    ],
)
def test_a_place_that_only_the_customer_knows_is_asked_about(shop, words):
    asked = shop.ask("change_address", "70001", address=words)
    assert (asked.proposal, asked.ends) == (None, "needs_input")
