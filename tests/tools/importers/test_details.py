"""Variants, dispatch times, payment methods and tracking links, and workbooks with merged cells."""

import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from openpyxl import Workbook

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.orders import import_orders
from kefu_tools.importers.tracking import import_tracking
from kefu_tools.shop.shares import item_shares

HEAD = "order_id,customer_id,status,total,item_name,unit_price,tracking_number"
ROW = "1,c,shipped,20,Cap,20,YT01"
LEFT = datetime(2026, 6, 24, 2, tzinfo=UTC)
SHOPIFY_REST = {
    "name": "#1",
    "email": "a@b.c",
    "financial_status": "paid",
    "fulfillment_status": "fulfilled",
    "total_price": "20.00",
    "payment_gateway_names": ["PayPal"],
    "line_items": [{"id": 1, "name": "Cap", "variant_title": "Blue / M", "price": "20.00", "quantity": 1}],
    "fulfillments": [
        {"created_at": "2026-06-24T02:00:00Z", "tracking_number": "YT01", "tracking_url": "https://t.example/1"}
    ],
}
ETSY_ORDERS = (
    "Sale Date,Order ID,Buyer User ID,Number of Items,Payment Method,Date Shipped,Currency,Order Value,Discount Amount,"
    "Shipping Discount,Shipping,Sales Tax,Order Total,Status,Buyer,Payment Type,SKU\n"
    '06/22/26,1,ann1,3,Credit Card,06/24/26,USD,50,5.00,0,4.50,0,49.50,,Ann Lee,online_cc,"MUG,CAP"\n'
)
ETSY_ITEMS = (
    "Sale Date,Item Name,Buyer,Quantity,Price,Coupon Code,Discount Amount,Shipping Discount,Order Shipping,"
    "Order Sales Tax,Item Total,Currency,Transaction ID,Listing ID,Date Shipped,Order ID,Variations,Payment Type,SKU\n"
    "06/22/26,Mug,Ann Lee (ann1),2,15,TEN,5.00,0.00,4.50,0,30,USD,11,91,06/24/2026,1,Color:Blue,online_cc,MUG\n"
    "06/22/26,Cap,Ann Lee (ann1),1,20,,0.00,0.00,0,0,20,USD,12,92,06/24/2026,1,,online_cc,CAP\n"
)


@pytest.fixture
def load(store, saved):
    return lambda text, **options: import_orders(store, [saved(text)], **options)


def details(order):
    return order.items[0].variant, order.shipped_at, order.payment_method, order.parcels[0].url


def workbook(path, rows, *merged):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for span in merged:
        book.active.merge_cells(span)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "content",
    [
        f"{HEAD},Colour,Size,Date Shipped,Payment Method,Tracking Link\n{ROW},Blue,M,2026-06-24 10:00,PayPal,https://t.example/1",
        f"{HEAD},商品规格,发货时间,支付方式,物流链接\n{ROW},Blue / M,2026/6/24 10:00,PayPal,https://t.example/1",
        json.dumps(SHOPIFY_REST),
    ],
)
def test_an_export_gives_the_variant_dispatch_payment_method_and_link(store, load, content):
    assert load(content).warnings == []
    assert details(store.order("1")) == ("Blue / M", LEFT, "PayPal", "https://t.example/1")
    load(f"{HEAD}\n{ROW}")
    assert details(store.order("1")) == ("Blue / M", LEFT, "PayPal", "https://t.example/1")


def test_woocommerce_gives_the_methods_title_and_only_the_options_that_customers_see(store, load):
    options = [{"key": "pa_color", "value": "blue", "display_value": "Blue"}, {"key": "_cost", "display_value": "7"}]
    line = {"id": 1, "name": "Cap", "quantity": 1, "total": "20.00", "meta_data": options}
    order = {"id": 1, "order_key": "k", "status": "processing", "total": "20.00", "customer_id": 5}
    load(json.dumps(order | {"payment_method": "cod", "payment_method_title": "Nachnahme", "line_items": [line]}))
    order = store.order("1")
    assert (order.items[0].variant, order.payment_method, order.status) == ("Blue", "Nachnahme", "unpaid")


def test_a_dispatch_time_that_is_only_planned_or_is_no_date_is_left_out(store, load):
    report = load("order_id,customer_id,status,total,Ship Date\n1,c,paid,5,2026-07-01\n2,c,shipped,5,soon")
    assert [(store.order(n).status, store.order(n).shipped_at) for n in "12"] == [("paid", None), ("shipped", None)]
    assert "row 3: a dispatch time was left out" in report.warnings[0]


@pytest.mark.parametrize("link", ["javascript:alert(1)", "t.example/1", "https://a.example@b.example/", "http://a b"])
def test_a_tracking_link_that_is_no_web_address_is_left_out_with_a_warning(store, load, saved, link):
    assert "not an http or https address" in load(f"{HEAD},tracking_url\n{ROW},{link}").warnings[0]
    assert "not an http or https" in import_tracking(store, [saved(f"tracking_number,url\nYT01,{link}")]).warnings[0]
    assert store.order("1").parcels[0].url == ""


def test_each_parcel_gets_its_own_link(store, load, saved):
    load(f"{HEAD},tracking_url\n{ROW};YT02;YT03,https://t.example/YT02;https://t.example/YT01")
    import_tracking(store, [saved("tracking_number,url\nYT03,https://t.example/YT03\nYT01,")])
    assert [parcel.url for parcel in store.order("1").parcels] == [f"https://t.example/YT0{n}" for n in "123"]


def test_a_workbook_keeps_a_numbers_link_and_an_orders_merged_cells(store, tmp_path):
    number = '=HYPERLINK("https://t.example/1","YT01")'
    rows = [HEAD.split(","), ["1", "c", "shipped", 50, "Cap", 20, number], [None, None, None, None, "Mug", 30]]
    import_orders(store, [workbook(tmp_path / "a.xlsx", rows, *(f"{column}2:{column}3" for column in "ABCDG"))])
    order = store.order("1")
    assert (order.total, item_shares(order), order.parcels[0].url) == (50, {"1": 20, "2": 30}, "https://t.example/1")


def test_an_amount_merged_over_sub_orders_is_never_counted_twice(store, tmp_path):
    head = ["主订单编号", "子订单编号", "customer_id", "选购商品", "订单状态", "订单应付金额", "运费"]
    rows = [head, ["1", "11", "c", "杯", "已发货", 25, 5], ["1", "12", "c", "壶", "已发货", 30, 5]]
    import_orders(store, [workbook(tmp_path / "a.xlsx", rows, "G2:G3")])
    assert (store.order("1").total, store.order("1").shipping) == (55, 5)
    with pytest.raises(DataError, match="merged over several sub-orders"):
        import_orders(store, [workbook(tmp_path / "a.xlsx", rows, "F2:F3")])


@pytest.mark.parametrize("batches", [["oi"], ["io"], ["o", "i"], ["o", "i", "o"]])
def test_etsys_order_items_join_their_orders(store, saved, batches):
    files = {"o": saved(ETSY_ORDERS), "i": saved(ETSY_ITEMS, "items.csv")}
    for batch in batches:
        assert import_orders(store, [files[name] for name in batch]).warnings == []
    order = store.order("1")
    assert (order.customer_id, order.status, order.payment_method) == ("ann1", "shipped", "Credit Card")
    assert (order.total, order.shipping, item_shares(order)) == (
        Decimal("49.5"),
        Decimal("4.5"),
        {"MUG": 27, "CAP": 18},
    )
    assert (order.items[0].variant, order.shipped_at) == ("Color:Blue", datetime(2026, 6, 23, 16, tzinfo=UTC))


def test_etsys_adjusted_total_shows_a_refund_in_its_british_headers_too(store, load):
    head = "Sale Date,Order ID,Buyer User ID,Date Posted,Delivery,Order Total,Adjusted Order Total,Status"
    load(f"{head}\n22/06/2026,1,ann,24/06/2026,4,30,20,\n22/06/2026,2,bob,,4,30,0.00,")
    orders = map(store.order, "12")
    assert [(one.status, one.shipping, one.refunded) for one in orders] == [("shipped", 4, 10), ("paid", 4, 0)]


def test_an_items_name_is_one_line(store, load):
    load(f'{HEAD}\n1,c,shipped,20,"Wool cap\n\tsecond line",20,')
    assert store.order("1").items[0].name == "Wool cap second line"
