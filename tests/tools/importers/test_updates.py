"""An import never moves an order back, or to another owner or currency, and reads payment apart from shipping."""

import json
from decimal import Decimal
from pathlib import Path

import pytest

from kefu.home import Home
from kefu.settings import load_settings
from kefu_tools.contract.errors import DataError
from kefu_tools.importers.orders import import_orders
from kefu_tools.importers.tracking import import_tracking
from tests.tools.counter import Counter

HEAD = "order_id,customer_id,status,total,item_id,item_name,unit_price"
SHOPIFY = "Name,Email,Financial Status,Fulfillment Status,Currency,Total,Lineitem name,Lineitem price"


@pytest.fixture
def shop():
    with Home(load_settings(), empty=True) as home:
        yield Counter(home)


def load(shop, *lines, name="orders.csv", **options):
    Path(name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return import_orders(shop.store, [Path(name)], **options).warnings


@pytest.mark.parametrize(
    ("first", "second", "stays", "overwritten"),
    [
        ("c1001,shipped,CNY", "c1001,paid,CNY", "status", "paid"),
        ("c1001,paid,CNY", "c1001,unpaid,CNY", "status", "unpaid"),
        ("c1001,paid,CNY", "bob,paid,CNY", "customer_id", "bob"),
        ("c1001,paid,CNY", "c1001,paid,USD", "currency", "USD"),
    ],
)
def test_an_order_goes_back_or_changes_hands_only_when_told_to(shop, first, second, stays, overwritten):
    head = "order_id,customer_id,status,currency,total"
    load(shop, head, f"A1,{first},100")
    before = shop.store.order("A1")
    [warning] = load(shop, head, f"#A1,{second},100")
    assert (shop.store.order("A1"), "--overwrite" in warning) == (before, True)
    load(shop, head, f"#A1,{second},100", overwrite=True)
    assert getattr(shop.store.order("A1"), stays) == overwritten


def test_a_guests_order_takes_no_other_guests_address_but_follows_them_to_their_account(shop):
    head = "order_id,user id,billing email,status,total,address"
    load(shop, head, "A1,,ann@example.com,paid,100,1 Old Road")
    load(shop, head, "A1,,bob@example.com,paid,100,9 Bob Street")
    assert shop.store.order("A1").address == "1 Old Road"
    load(shop, head, "A1,u7,ann@example.com,paid,100,1 Old Road")
    assert shop.store.order("A1").customer_id == "u7"


def test_an_import_that_shows_a_cancelled_order_shipped_holds_its_refund_and_says_so(shop):
    load(shop, HEAD, "A1,c1001,paid,100,CUP,Cup,100")
    shop.do("cancel_order")
    Path("tracking.csv").write_text("tracking_number,order_id\nYT7700000001,A1\n")
    [warning] = import_tracking(shop.store, [Path("tracking.csv")]).warnings
    assert (shop.refunds(), shop.ticket("review").id in warning) == ([(100, "held")], True)


def test_an_export_with_more_refunded_than_paid_opens_a_ticket(shop):
    load(shop, "order_id,customer_id,status,total,refunded", "A1,c1001,delivered,400,500")
    assert shop.tickets() == [("review", "over_refunded")]


@pytest.mark.parametrize("price", [100, 180])
def test_new_goods_never_inherit_a_refunded_lines_id(shop, price):
    load(shop, HEAD, "A1,c1001,paid,400,CUP,Cup,100", "A1,c1001,paid,400,POT,Pot,300")
    shop.do("cancel_order", item_ids=["CUP"])
    load(shop, HEAD, f"A1,c1001,paid,{300 + price},POT,Pot,300", f"A1,c1001,paid,{300 + price},PAN,Pan,{price}")
    assert [item.id for item in shop.store.order("A1").items] == ["POT", "PAN"]
    assert shop.offer("cancel_order") == "lines_changed"


def test_an_order_stored_under_its_platforms_id_is_the_same_order_under_its_number(shop):
    order = {"id": 701, "number": "5001", "status": "processing", "date_created": "2026-06-28T10:00:00"}
    woo = json.dumps([order | {"shipping_total": "0", "total": "60", "customer_id": "c1001"}])
    load(shop, woo, name="woo.json", mapping={"order_id": "id"})
    shop.do("cancel_order", "701")
    for _ in range(2):
        load(shop, woo, name="woo.json")
    assert (len(shop.store.orders("c1001")), shop.offer("cancel_order", "5001")) == (1, "cancelled")


@pytest.mark.parametrize("lines", [("total", "100"), ("payment_status,total", "paid,100")])
def test_an_export_that_does_not_show_shipping_leaves_a_cancellation_to_a_person(shop, lines):
    load(shop, f"order_id,customer_id,{lines[0]}", f"A1,c1001,{lines[1]}")
    assert (shop.offer("cancel_order"), shop.tickets()) == ("shipping_unknown", [("hand_off", "shipping_unknown")])


def test_cash_on_delivery_has_shipped_and_is_owed_until_an_export_shows_it_paid(shop):
    for stage, expected in [
        ("pending,unfulfilled", ("unpaid", 65, 0)),
        ("pending,fulfilled", ("shipped", 0, 65)),
        ("pending,unfulfilled", ("shipped", 0, 65)),
        ("paid,fulfilled", ("shipped", 65, 0)),
        ("pending,fulfilled", ("shipped", 65, 0)),
    ]:
        load(shop, SHOPIFY, f"#1,a@b.c,{stage},USD,65,Kettle,65")
        order = shop.store.order("1")
        assert (order.status, order.total, order.owed) == expected


def test_an_order_to_be_paid_on_delivery_is_cancelled_with_no_refund(shop):
    load(shop, "order_id,customer_id,status,payment_method,total", "A1,c1001,processing,cod,65")
    shop.do("cancel_order")
    assert (shop.refunds(), shop.store.order("A1").status) == ([], "cancelled")


@pytest.mark.parametrize("second", [",", "65,+1 202-555-0101"])
def test_one_phone_in_two_spellings_is_one_order(shop, second):
    head = "Name,Email,Financial Status,Lineitem name,Lineitem price,Total,Shipping Phone,Phone"
    load(shop, head, "#1,a@b.c,paid,Kettle,60,65,(202) 555-0101,+12025550101", f"#1,a@b.c,,Mug,5,{second},+12025550101")
    assert len(shop.store.order("1").items) == 2


def test_a_discount_is_read_apart_from_the_tax(shop):
    load(shop, f"{SHOPIFY},Subtotal,Taxes,Discount Amount", "#1,a@b.c,paid,,USD,58.32,Kettle,60,54,4.32,6")
    assert shop.store.order("1").tax == Decimal("4.32")


def test_etsys_buyers_are_known_by_their_ids_and_its_orders_ship_by_their_dates(shop):
    head = "Sale Date,Order ID,Buyer User ID,Date Shipped,Street 1,Ship City,Currency,Order Total,Status,Buyer"
    load(shop, head, "6/22/26,1,ann1,6/24/26,1 Road,Hull,USD,24.50,,Ann", "6/28/26,2,ann2,,9 Lane,York,USD,30,,Ann")
    orders = [shop.store.order(number) for number in "12"]
    assert [(one.customer_id, one.status, one.placed_at.month, one.address) for one in orders] == [
        ("ann1", "shipped", 6, "1 Road, Hull"),
        ("ann2", "paid", 6, "9 Lane, York"),
    ]


def test_a_stated_refund_is_believed_over_the_list_prices_of_the_lines_that_it_closed(shop):
    load(shop, "订单编号,买家会员名,总金额,买家实际支付金额,订单状态,退款金额", "A1,c1001,100,70,交易成功,30")
    items = ["A1,杯,70,1,交易成功,CUP", "A1,刷,30,1,交易关闭,BRUSH", "A1,垫,30,1,交易关闭,MAT"]
    load(shop, "订单编号,标题,价格,购买数量,订单状态,商家编码", *items)
    account = shop.store.account("A1")
    assert (account.order.refunded, account.balance, account.worth({"CUP": 1})) == (30, 70, 70)


def test_ids_of_sixteen_and_seventeen_digits_that_a_spreadsheet_rounded_are_refused(shop):
    head = "order_id,customer_id,status,total"
    with pytest.raises(DataError, match="lost its last digits"):
        load(shop, head, "3140000567891230,u1,paid,5", "31400005678912400,u2,paid,5")
    assert load(shop, head, "3140000567891230,u1,paid,5") == []


def test_overwriting_keeps_the_tracking_and_refunds_that_the_file_leaves_out(shop):
    load(shop, "order_id,customer_id,status,total,refunded,tracking_number", "A1,c1001,shipped,100,20,YT7700000001")
    before = shop.store.order("A1")
    load(shop, "order_id,customer_id,status,total", "A1,c1001,shipped,100", overwrite=True)
    assert shop.store.order("A1") == before


def test_sub_orders_that_have_shipped_for_cash_on_delivery_cannot_be_cancelled(shop):
    head = "主订单编号,子订单编号,customer_id,选购商品,订单应付金额,订单状态,支付方式"
    load(shop, head, "A1,S1,c1001,杯,65,已发货,货到付款")
    assert (shop.store.order("A1").owed, shop.offer("cancel_order")) == (65, "already_shipped")


def test_an_older_export_does_not_bring_back_goods_that_a_net_one_took_off(shop):
    gross = [HEAD, "A1,c1001,paid,400,CUP,Cup,100", "A1,c1001,paid,400,POT,Pot,300"]
    for lines in (gross, [HEAD, "A1,c1001,paid,100,CUP,Cup,100"], gross):
        load(shop, *lines)
    assert shop.offer("cancel_order") == 100


def test_details_that_a_later_export_adds_do_not_make_an_edited_order(shop):
    load(shop, HEAD, "A1,c1001,paid,100,,Cup,50", "A1,c1001,paid,100,,Cup,50")
    before = [item.id for item in shop.store.order("A1").items]
    shop.do("cancel_order")
    rows = [f"A1,c1001,paid,100,,Cup,50,{size},PayPal" for size in "SM"]
    assert load(shop, f"{HEAD},size,payment_method", *rows) == []
    account = shop.store.account("A1")
    assert [(item.id, item.variant) for item in account.order.items] == list(zip(before, "SM", strict=True))
    assert account.refunds and not account.was_edited
