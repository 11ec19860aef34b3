from datetime import date, datetime

import pytest

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.orders import import_orders
from kefu_tools.importers.tracking import import_tracking
from kefu_tools.shop.policy import signed_at

ORDERS = "order_id,customer_id,status,total,tracking_number\nA1,c1,shipped,5,YT1\nA2,c1,shipped,5,YT1\nA3,c2,paid,5,\n"
SIGNED = datetime.fromisoformat("2026-06-22T14:30:00+08:00")
MOVING = "快递单号,物流状态,时间,物流信息,位置,预计送达\nYT1,运输中,2026-06-21 09:00,已到达,北京,2026/6/23\n"
ARRIVED = "快递单号,物流状态,时间,物流信息\nYT1,已签收,2026-06-22 14:30,本人收\n"


@pytest.fixture
def track(store, saved):
    import_orders(store, [saved(ORDERS)])
    return lambda content, **options: import_tracking(store, [saved(content, "tracking.csv")], **options)


@pytest.mark.parametrize(
    "content",
    [
        "运单号,签收时间\nYT1,2026-06-22 14:30\n",
        "number,time,text\nYT1,2026-06-23 09:00,请评价\nYT1,2026-06-22 14:30,已签收\nYT1,2026-06-22,待签收\n",
        "number,status,time\nYT1,in transit,2026-06-21\nYT1,Delivered,2026-06-22 14:30\nYT1,Delivered,2026-06-23\n",
        "number,status,time,text\nYT1,signed,2026-06-21,left\nYT1,signed,2026-06-22 14:30,arrived\n",
        '[{"number": "yt1", "status": "signed", "scans": [{"at": "2026-06-22T06:30:00Z", "text": "Front desk"}]}]',
    ],
)
def test_the_signature_reaches_every_order_in_the_parcel(store, track, content):
    track(content)
    assert [(signed_at(order), order.status) for order in store.orders("c1")] == [(SIGNED, "delivered")] * 2


@pytest.mark.parametrize("texts", [("未签收", "派件中"), ("快件退回", "已签收")])
def test_a_parcel_that_the_customer_did_not_take_is_not_signed(store, track, texts):
    track("number,time,text\nYT1,2026-06-21,{}\nYT1,2026-06-22,{}\n".format(*texts))
    assert store.parcel("YT1").signed_at is None


def test_scans_add_up_and_no_older_file_unsigns_a_parcel(each_database, store, saved, track):
    track(MOVING)
    parcel = store.parcel("YT1")
    assert (parcel.status, parcel.location, parcel.due_on) == ("in_transit", "北京", date(2026, 6, 23))
    assert track(ARRIVED).updated == 1
    assert track(MOVING).unchanged == track(ARRIVED).unchanged == 1
    assert import_orders(store, [saved(ORDERS)]).unchanged == 3
    parcel = store.parcel("YT1")
    assert (parcel.signed_at, parcel.due_on, [scan.text for scan in parcel.scans]) == (
        SIGNED,
        None,
        ["已到达", "本人收"],
    )


def test_an_order_number_attaches_a_new_parcel_unless_it_is_a_dry_run(store, track):
    content = "订单号,快递单号,快递公司\n#A3,SF9,顺丰\n"
    assert (track(content, dry_run=True).added, store.parcel("SF9")) == (1, None)
    track(content)
    assert (store.parcel("SF9").carrier, store.order("A3").status) == ("顺丰", "shipped")


def test_a_signature_with_no_time_stays_unknown_and_is_reported(store, track):
    assert "no stated time" in track("number,status\nYT1,signed\n").warnings[0]
    assert signed_at(store.order("A1")) is None


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("ZZ1,,,", "no order has the tracking number ZZ1"),
        ("ZZ1,A9,,", "there is no order A9"),
        ("7.73012E+14,A3,,", "has lost its digits"),
        ("YT1,,flying,", "is not a status"),
        ("YT1,,returned,2026-06-22", "no time shows which is later"),
        ("YT1,,signed,2026-06-23", "another signing time"),
    ],
)
def test_a_row_that_cannot_be_placed_stops_the_whole_import(store, track, row, message):
    with pytest.raises(DataError, match=rf"tracking\.csv, row \d: .*{message}"):
        track(f"number,order_id,status,signed_at\nYT1,,signed,2026-06-22\n{row}\n")
    assert store.parcel("YT1").status == "unknown"
