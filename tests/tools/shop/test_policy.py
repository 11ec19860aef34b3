from datetime import UTC, datetime, time, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kefu_tools.shop.account import Account
from kefu_tools.shop.demo import demo_orders, demo_refund
from kefu_tools.shop.policy import judge_cancellation, judge_refund
from kefu_tools.shop.records import Item
from kefu_tools.shop.settings import BusinessHours, ShopSettings
from kefu_tools.shop.shares import item_shares
from kefu_tools.shop.verdicts import Allowed
from tests.conftest import NOW

SETTINGS = ShopSettings()
ORDERS = {order.id: order for order in demo_orders(NOW)}
money = st.decimals(min_value=0, max_value=100_000, places=2)


def outcome(verdict):
    return (verdict.amount, verdict.needs_staff) if isinstance(verdict, Allowed) else verdict.cause


@pytest.mark.parametrize(
    ("order", "kind", "moment", "expected"),
    [
        ("88231", "no_reason", "2026-06-29T23:59:59+08:00", (1999, False)),
        ("88231", "no_reason", "2026-06-30T00:00:00+08:00", "window_closed"),
        ("88231", "no_reason", "2026-06-29T16:00:00+00:00", "window_closed"),
        ("88231", "quality", "2026-07-07T23:59:59+08:00", (1999, False)),
        ("88231", "quality", "2026-07-08T00:00:00+08:00", "late_quality_claim"),
        ("70003", "no_reason", None, "window_closed"),
        ("70003", "quality", None, (299, False)),
        ("70004", "no_reason", None, (5999, True)),
        ("70005", "no_reason", None, "excluded"),
        ("70005", "quality", None, (168, False)),
        ("70001", "quality", None, "not_shipped"),
        ("70002", "no_reason", None, "not_delivered"),
        ("ORD20240530", "quality", None, "late_quality_claim"),
    ],
)
def test_the_demo_orders_are_judged_by_the_stated_policy(order, kind, moment, expected):
    now = datetime.fromisoformat(moment) if moment else NOW
    assert outcome(judge_refund(Account(ORDERS[order]), kind, SETTINGS, now)) == expected


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"parcels": ()}, "signing_unknown"),
        ({"status": "cancelled"}, "cancelled"),
        ({"refunded": Decimal(1999)}, "already_refunded"),
        ({"refunded": Decimal(999)}, (1000, False)),
        ({"total": Decimal(3000)}, (3000, False)),
        ({"total": Decimal("3000.01")}, (Decimal("3000.01"), True)),
        ({"currency": "USD"}, (1999, True)),
    ],
)
def test_what_the_order_system_says_bounds_a_refund(change, expected):
    order = ORDERS["88231"].model_copy(update=change)
    assert outcome(judge_refund(Account(order), "quality", SETTINGS, NOW)) == expected


@pytest.mark.parametrize(
    ("status", "expected"), [("approved", "already_refunded"), ("rejected", "was_rejected"), ("failed", (399, False))]
)
def test_only_a_failed_refund_may_be_asked_for_again(status, expected):
    earlier = demo_refund(NOW).model_copy(update={"status": status})
    assert outcome(judge_refund(Account(ORDERS["56789"], [earlier]), "quality", SETTINGS, NOW)) == expected


def test_an_order_can_be_cancelled_only_until_it_ships():
    assert outcome(judge_cancellation(Account(ORDERS["70001"]), SETTINGS)) == (199, False)
    assert outcome(judge_cancellation(Account(ORDERS["70002"]), SETTINGS)) == "already_shipped"


@given(st.lists(st.tuples(money, st.integers(1, 9)), min_size=1, max_size=6), money, money)
def test_item_shares_add_up_to_what_was_paid_for_the_goods(lines, goods, shipping):
    items = tuple(Item(id=str(n), name="x", unit_price=price, quantity=count) for n, (price, count) in enumerate(lines))
    order = ORDERS["88231"].model_copy(update={"items": items, "total": goods + shipping, "shipping": shipping})
    shares = item_shares(order)
    assert sum(shares.values()) == goods
    assert all(share >= 0 and share == round(share, 2) for share in shares.values())


@given(st.datetimes(datetime(2020, 1, 1), datetime(2035, 1, 1), timezones=st.just(UTC)))  # noqa: DTZ001
def test_the_window_closes_at_the_shops_midnight_whenever_the_parcel_was_signed(signed):
    order = ORDERS["88231"].model_copy(update={"parcels": (), "signed_at": signed})
    zone = SETTINGS.time_zone
    closes = datetime.combine(signed.astimezone(zone).date() + timedelta(days=8), time(), zone)
    assert isinstance(judge_refund(Account(order), "no_reason", SETTINGS, closes - timedelta(seconds=1)), Allowed)
    assert judge_refund(Account(order), "no_reason", SETTINGS, closes).cause == "window_closed"


@pytest.mark.parametrize(
    ("hours", "clock", "expected"),
    [
        ({}, "06-29T14:30", None),
        ({}, "06-29T21:00", "06-30T09:00"),
        ({"days": (6,)}, "06-29T14:30", "07-04T09:00"),
        ({"opens": "20:00", "closes": "02:00"}, "06-29T01:00", None),
    ],
)
def test_the_next_opening_follows_the_business_hours(hours, clock, expected):
    def at(text):
        return text and datetime.fromisoformat(f"2026-{text}+08:00")

    assert BusinessHours(**hours).next_opening(at(clock)) == at(expected)
