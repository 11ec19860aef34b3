"""Windows that count from dispatch."""

from datetime import date, datetime

import pytest

from kefu_tools.shop.policy import last_day
from kefu_tools.shop.records import Order, Parcel
from kefu_tools.shop.settings import Policy, ShopSettings

DISPATCH = datetime.fromisoformat("2026-06-01T17:00:00+00:00")  # 2 June in Shanghai
SIGNED = datetime.fromisoformat("2026-06-10T04:00:00+00:00")


@pytest.mark.parametrize(
    ("days", "parcel", "expected"),
    [
        (None, None, None),
        (0, None, date(2026, 6, 9)),
        (3, {}, date(2026, 6, 12)),
        (3, {"status": "signed", "signed_at": SIGNED}, date(2026, 6, 17)),
        (3, {"status": "in_transit"}, None),
        (3, {"status": "returned"}, None),
    ],
)
def test_dispatch_counts_only_where_nothing_better_is_known(days, parcel, expected):
    parcels = [] if parcel is None else [Parcel(number="P1", order_id="1", **parcel)]
    order = Order(
        id="1", customer_id="a", status="shipped", total=1, currency="CNY", shipped_at=DISPATCH, parcels=parcels
    )
    assert last_day(order, "no_reason", ShopSettings(policy=Policy(delivery_days=days))) == expected
