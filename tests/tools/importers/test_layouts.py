"""Each platform's export, with no options. The orders are invented, in the platforms' headers."""

import json
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.orders import import_orders
from kefu_tools.importers.tracking import import_tracking
from kefu_tools.shop.policy import judge_cancellation, judge_refund
from kefu_tools.shop.records import Item, Order
from kefu_tools.shop.shares import item_shares

EXPORTS = Path(__file__).with_name("exports")
SHOPIFY = (
    "Name,Email,Financial Status,Fulfillment Status,Total,Outstanding Balance,Lineitem quantity,Lineitem name,"
    "Lineitem price,Lineitem fulfillment status,Phone,Shipping Phone\n"
)
SUB_ORDERS = "子订单编号,主订单编号,商品标题,商品价格,购买数量,订单状态,买家实付金额,退款状态,退款金额,买家会员名\n"
POT = "11,10,茶壶,300,1,交易成功,300,没有申请退款,无退款申请,tb\n"
CUP = "12,10,茶杯,100,1,交易成功,100,{},tb\n"
DOUYIN = "主订单编号,子订单编号,选购商品,商品规格,商品数量,商品单价,订单应付金额,运费,订单状态,售后状态,快递信息,手机\n"
AMAZON = (
    "amazon-order-id,buyer-email,order-status,item-status,sku,quantity,currency,item-price,item-tax,shipping-price,"
    "shipping-tax,item-promotion-discount,ship-promotion-discount\n"
)


@pytest.fixture
def currency():
    return "USD"


@pytest.fixture
def load(store, saved):
    """Imports one of the sample exports by name, or a file's content."""

    def run(source, **options):
        return import_orders(store, [saved(source) if "," in source else EXPORTS / source], **options)

    return run


def refund(store, order_id, *item_ids):
    return judge_refund(store.account(order_id), "quality", store.settings, store.now(), item_ids)


def cancellation(store, order_id):
    return judge_cancellation(store.account(order_id), store.settings)


def sign(store, saved, order_id):
    import_tracking(store, [saved(f"order_id,tracking_number,signed_at\n{order_id},Z1,2026-06-25 10:00\n", "t.csv")])


@pytest.mark.parametrize(
    ("name", "layout", "currency_taken"),
    [
        ("amazon-order-report.txt", "Amazon", "USD"),
        ("douyin-refunded.csv", "Douyin", "CNY"),
        ("pinduoduo.csv", "Pinduoduo", "CNY"),
        ("shopify-no-email.csv", "Shopify", "USD"),
        ("taobao-suborders.csv", "Taobao", "CNY"),
        ("woo-rest.json", "WooCommerce", "USD"),
        ("woo-statuses.csv", "WooCommerce", "USD (the shop's)"),
    ],
)
def test_an_import_says_what_it_took_and_a_second_changes_nothing(load, name, layout, currency_taken):
    first, second = load(name), load(name)
    assert f"{name}: {layout} layout, UTF-8, {currency_taken}. Columns left out: " in first.notes[0]
    assert (second.updated, second.unchanged) == (0, first.added)


def test_a_shopify_order_with_no_email_belongs_to_its_phone(store, load):
    load("shopify-no-email.csv")
    assert [(order.id, order.phone) for order in store.orders("+12025550102")] == [("#2002", "+12025550102")]
    assert store.order("2001").email == "ann@example.com"


def test_the_buyers_phone_owns_an_order_and_the_recipients_is_kept_for_the_courier(store, load):
    load(SHOPIFY + "#1,,paid,unfulfilled,5,0,1,Pen,5,pending,+1 (202) 555-0102,+12025550199\n")
    assert (store.order("1").customer_id, store.order("1").phone) == ("+12025550102", "+12025550199")


@pytest.mark.parametrize("phone", ["", "1******0003", "1.38E+10", "0000000000"])
def test_an_order_with_no_usable_contact_is_passed_over_with_a_warning(store, load, phone):
    report = load(SHOPIFY + f"#1,a@b.c,paid,,5,0,1,Pen,5,,,\n#2,,paid,,5,0,1,Pen,5,,{phone},\n")
    assert (report.added, store.order("2")) == (1, None)
    assert "row 3 (order #2): passed over" in report.warnings[0]


def test_an_email_address_finds_its_orders_in_any_case(store, load):
    load("shopify-no-email.csv")
    assert [order.id for order in store.orders("Ann@Example.com")] == ["#2001"]


def test_a_lines_discount_comes_off_that_line_alone(store, load):
    load("shopify-line-discount.csv")
    import_tracking(store, [EXPORTS / "shopify-line-discount-tracking.csv"])
    assert item_shares(store.order("2004")) == {"KET-1": 60, "MUG-B": 0}
    assert refund(store, "2004", "KET-1").amount == 60


def test_money_that_is_still_owed_is_never_offered_back(store, load):
    load("shopify-outstanding.csv")
    order = store.order("2003")
    assert (cancellation(store, "2003").amount, order.owed) == (65, 20)
    assert order.address == "1 Sample Road, Springfield, 02134"


@pytest.mark.parametrize(
    ("cells", "right"),
    [
        ("partially_paid,unfulfilled,50,30", ("paid", 20, 30)),
        ("pending,fulfilled,50,50", ("shipped", 0, 50)),
        ("paid,unfulfilled,50,50", ("unpaid", 50, 0)),
        ("paid,unfulfilled,50,-10.00", ("paid", 50, 0)),
    ],
)
def test_shopifys_balance_settles_what_was_paid(store, load, cells, right):
    load(SHOPIFY + f"#1,a@b.c,{cells},1,Pen,50,,,\n")
    assert (store.order("1").status, store.order("1").total, store.order("1").owed) == right


def test_each_line_of_a_half_shipped_order_has_its_own_state_until_all_have_left(store, load, saved):
    rows = SHOPIFY + "#1,a@b.c,paid,{},80,0,1,Kettle,60,fulfilled,,\n#1,a@b.c,,,,,1,Mug,20,{},,\n"
    load(rows.format("partial", "pending"))
    sign(store, saved, "1")
    assert (store.order("1").status, [item.shipped for item in store.order("1").items]) == ("shipped", [True, False])
    assert (refund(store, "1", "1").amount, refund(store, "1", "2").cause) == (60, "not_shipped")
    load(rows.format("fulfilled", "fulfilled"))
    assert (store.order("1").status, refund(store, "1", "2").amount) == ("delivered", 20)


def test_a_half_shipped_order_that_does_not_say_which_half_goes_to_a_person(store, load, saved):
    load(SHOPIFY + "#1,a@b.c,paid,partial,80,0,1,Kettle,60,,,\n#1,a@b.c,,,,,1,Mug,20,,,\n")
    sign(store, saved, "1")
    assert (store.order("1").status, refund(store, "1", "2").needs_a_person) == ("shipped", True)


@pytest.mark.parametrize(("cells", "shipping", "shares"), [("40,8,40,8", 0, [20, 20]), ("20,8,28,20", 8, [10, 10])])
def test_a_shopify_code_comes_off_the_shipping_or_the_goods_as_the_subtotal_shows(store, load, cells, shipping, shares):
    header = "Name,Email,Financial Status,Currency,Subtotal,Shipping,Total,Discount Amount,Lineitem name,Lineitem price"
    load(f"{header}\n#1,a@b.c,paid,EUR,{cells},Mug,20\n#1,a@b.c,,,,,,,Mug,20\n", currency="CAD")
    order = store.order("1")
    assert (order.currency, order.shipping, list(item_shares(order).values())) == ("EUR", shipping, shares)


def test_what_was_paid_from_a_jd_balance_counts_as_paid(store, load):
    load("订单号,下单帐号,订单金额,余额支付,应付金额\n1,jd,100,30,60\n")
    assert store.order("1").total == 90


def test_shopifys_rest_orders_bring_their_refunds_and_discounts(store, load):
    lines = [
        {"id": 8, "sku": "K", "name": "Kettle", "price": "60.00", "quantity": 1, "total_discount": "0.00"},
        {"id": 9, "sku": "M", "name": "Mug", "price": "20.00", "quantity": 1, "total_discount": "5.00"},
    ]
    refunds = [{"note": "late", "transactions": [{"amount": "3.00"}, {"amount": "4.00"}]}]
    order = {"id": 55, "name": "#7", "email": "a@b.c", "financial_status": "partially_refunded", "total_price": "75.00"}
    load(json.dumps({"orders": [order | {"line_items": lines, "refunds": refunds}]}))
    assert (store.order("7").refunded, item_shares(store.order("7"))) == (7, {"K": 60, "M": 15})


def test_woocommerces_refunds_count_against_what_is_offered(store, load):
    load("woo-rest.json")
    assert cancellation(store, "701").amount == 65


def test_a_woocommerce_order_has_its_quoted_number_and_each_lines_coupon_and_tax(store, load):
    (order,) = json.loads((EXPORTS / "woo-rest.json").read_text())
    order["line_items"][0] |= {"subtotal": "40.00", "total": "30.00", "price": 15, "total_tax": "3.00", "taxes": []}
    order["refunds"] = [{"id": 1, "total": "-2.00"}, {"id": 2, "total": "-2.00"}]
    coupons = [{"code": "mugs", "discount": "10.00"}]
    load(json.dumps([order | {"number": "W-9", "total": "98.00", "discount_total": "10.00", "coupon_lines": coupons}]))
    assert (store.order("W-9").refunded, item_shares(store.order("W-9"))) == (4, {"MUG-B": 33, "KET-1": 60})


def test_woocommerces_guests_do_not_share_customer_0(store, load):
    load("order_id,customer_id,total\n601,0,45\n")
    load("woo-guests.csv")
    assert [store.order(number).customer_id for number in ("601", "602")] == ["ann@example.com", "bob@example.com"]


def test_woocommerces_held_and_failed_orders_are_unpaid(store, load):
    load("woo-statuses.csv")
    assert [store.order(number).status for number in ("611", "612")] == ["unpaid", "unpaid"]


@pytest.mark.parametrize(
    "content",
    [
        "order_id,status,order_total,billing_email,refund_items,line_item_1,line_item_2,line_item_3\n"
        "1,completed,70,a@b.c,amount:3|reason:late|date:2026-06-01;amount:2|reason:|date:2026-06-02,"
        "name:Mug|product_id:7|sku:M|quantity:2|total:10.00|sub_total:40.00,name:Kettle|sku:K|quantity:1|total:60,\n",
        "order_id,status,order_total,billing_email,refund_items,"
        + ",".join(f"Product Item {n} {part}" for n in "12" for part in ("Name", "SKU", "Quantity", "Total"))
        + "\n1,completed,70,a@b.c,amount:5|reason:,Mug,M,2,10,Kettle,K,1,60\n",
        "Order Number,Order Status,Email (Billing),Order Refund Amount,Order Total Amount,SKU,Item Name,"
        "Quantity (- Refund),Item Cost,Discount Amount\n"
        "1,Completed,a@b.c,5,70,M,Mug,2,5,30\n1,Completed,a@b.c,5,70,K,Kettle,1,60,30\n1,Completed,a@b.c,5,70,P,Pen,0,5,30\n",
    ],
)
def test_each_woocommerce_csv_gives_the_same_lines_and_refund(store, load, content):
    load(content)
    assert (store.order("1").refunded, item_shares(store.order("1"))) == (5, {"M": 10, "K": 60})


def test_douyins_refunded_order_is_not_offered_its_money_again(store, load):
    load("douyin-refunded.csv")
    import_tracking(store, [EXPORTS / "douyin-tracking.csv"])
    first, second = store.order("6900000000000000011"), store.order("6900000000000000012")
    assert (first.total, first.parcels[0].carrier, refund(store, first.id).cause) == (
        99,
        "圆通速递",
        "already_refunded",
    )
    assert (second.total, second.status) == (30, "paid")


def test_douyins_sub_orders_add_up_with_their_own_shipping_and_parcels(store, load):
    parcels = '"YT770001-圆通快递,杯-35,1;SF990001-顺丰速运,杯-35,1;"'
    load(DOUYIN + f"1,11,杯,白,2,50,96,6,已发货,-,{parcels},13800000001\n1,12,杯,黑,1,50,47,2,待发货,-,-,13800000001\n")
    order = store.order("1")
    assert (order.total, order.shipping, item_shares(order)) == (143, 8, {"11": 90, "12": 45})
    assert [(item.name, item.shipped) for item in order.items] == [("杯 白", True), ("杯 黑", False)]
    assert [(p.number, p.carrier) for p in order.parcels] == [("SF990001", "顺丰速运"), ("YT770001", "圆通快递")]


def test_pinduoduos_totals_are_what_the_buyer_paid(store, load):
    load("pinduoduo.csv")
    orders = [store.orders(f"1380000000{n}")[0] for n in "123"]
    assert [(order.total, order.status) for order in orders] == [(208, "delivered"), (20, "shipped"), (59, "refunded")]
    assert (orders[0].items[0].unit_price, orders[0].items[0].quantity) == (119, 2)


def test_taobaos_sub_orders_make_one_order(store, load):
    load("taobao-suborders.csv")
    order = store.order("4400000000000000020")
    assert (order.status, order.total, order.refunded) == ("delivered", 236, 18)
    assert [(item.id, item.refunded_units) for item in order.items] == [("CUP-W", 0), ("BRUSH", 1)]


@pytest.mark.parametrize("cells", ["退款成功,100", "退款成功,"])
def test_a_refunded_sub_order_is_refused_and_the_other_gets_its_own_price(store, load, saved, cells):
    load(SUB_ORDERS + POT + CUP.format(cells))
    sign(store, saved, "10")
    assert (refund(store, "10", "12").cause, refund(store, "10", "11").amount) == ("already_refunded", 300)


def test_a_sub_order_that_was_paid_back_in_part_keeps_the_rest(store, load, saved):
    load(SUB_ORDERS + POT + CUP.format("退款成功,5"))
    sign(store, saved, "10")
    assert refund(store, "10", "12").amount == 95


def test_a_claim_that_is_open_on_the_platform_goes_to_a_person_until_it_closes(store, load, saved):
    load(SUB_ORDERS + POT + CUP.format("买家已经申请退款，等待卖家同意,"))
    sign(store, saved, "10")
    assert (refund(store, "10", "12").cause, refund(store, "10", "11").amount) == ("disputed", 300)
    load(SUB_ORDERS + POT + CUP.format("退款关闭,"))
    assert refund(store, "10", "12").amount == 100


def test_an_export_of_only_the_refunded_sub_orders_leaves_the_others_in_place(store, load):
    load(SUB_ORDERS + POT + CUP.format("没有申请退款,"))
    load(SUB_ORDERS + CUP.format("退款成功,100").replace("交易成功", "交易关闭"))
    order = store.order("10")
    assert (order.status, order.total, order.refunded, len(order.items)) == ("delivered", 400, 100, 2)


def test_a_corrected_sub_order_corrects_the_total_and_an_empty_one_is_refused(store, load):
    for pot in (POT, POT.replace("成功,300", "成功,250")):
        load(SUB_ORDERS + pot + CUP.format(","))
    assert store.order("10").total == 350
    with pytest.raises(DataError, match="row 2: 买家实付金额 has no amount"):
        load(SUB_ORDERS + POT.replace("成功,300", "成功,"))


@pytest.mark.parametrize("newest_first", [True, False])
def test_overlapping_exports_keep_the_refund_in_either_order(store, saved, newest_first):
    files = [saved(SUB_ORDERS + POT + CUP.format(cells), f"{len(cells)}.csv") for cells in ("退款成功,100", ",")]
    import_orders(store, files if newest_first else files[::-1])
    assert (store.order("10").total, [item.refunded for item in store.order("10").items]) == (400, [0, 100])


def test_an_amount_paid_that_is_net_of_its_refund_does_not_count_it_twice(store, load):
    load(
        "订单编号,买家会员名,总金额,买家实际支付金额,退款金额,收货地址,修改后的收货地址\n1,tb,400,300,100,示例路1号,\n"
    )
    assert (store.order("1").total, store.order("1").refunded, store.order("1").address) == (400, 100, "示例路1号")


def test_amazons_item_price_is_the_whole_lines(store, load):
    load("amazon-order-report.txt")
    order = store.order("111-0000001-0000001")
    assert (order.items[0].unit_price, order.items[0].quantity, order.total) == (20, 3, Decimal("69.80"))


@pytest.mark.parametrize(
    ("code", "total", "shares"), [("USD", 91, {"A": 55, "B": 30}), ("EUR", 85, {"A": 50, "B": 30})]
)
def test_amazons_promotions_come_off_and_its_vat_is_not_added_again(store, load, code, total, shares):
    rows = (f"Shipped,A,3,{code},60,5,5,1,-10,0", f"Shipped,B,1,{code},30,0,4,0,0,4", "Cancelled,C,0,,,,,,,")
    load(AMAZON + "".join(f"1-2,a@b.c,Shipped,{row}\n" for row in rows))
    assert (store.order("1-2").total, item_shares(store.order("1-2"))) == (total, shares)


def test_amazons_unpriced_orders_do_not_stop_the_file(store, load):
    load(AMAZON + "1-1,a@b.c,Pending,Unshipped,A,1,,,,,,,\n1-2,a@b.c,Cancelled,,A,0,,,,,,,\n")
    assert [store.order(number).status for number in ("1-1", "1-2")] == ["unpaid", "cancelled"]


@pytest.mark.parametrize(
    ("content", "given", "taken"),
    [
        ("订单编号,买家会员名,总金额\n1,tb,258\n", None, "CNY"),
        ("订单编号,买家会员名,总金额\n1,tb,¥258\n", None, "CNY"),
        ("订单编号,买家会员名,总金额\n1,tb,258\n", "hkd", "HKD"),
        ("order_id,customer,total\n1,c,258\n", None, "USD"),
        ("order_id,customer,total\n1,c,$258\n", "CAD", "CAD"),
        ("order_id,customer,total,currency\n1,c,258,EUR\n", "CAD", "EUR"),
    ],
)
def test_the_currency_is_the_files_then_the_options_then_the_platforms_then_the_shops(
    store, load, content, given, taken
):
    assert taken in load(content, currency=given).notes[0]
    assert store.order("1").currency == taken


def test_a_currency_that_is_none_is_refused(load):
    with pytest.raises(DataError, match="dollars is not a currency"):
        load("woo-statuses.csv", currency="dollars")


def test_a_plain_file_can_state_every_field_of_an_order(store, load):
    first = Item(id="K", name="壶", name_en="Pot", unit_price=30, quantity=2, category="tea", discount=4, tax=2)
    items = (
        first.model_copy(update={"shipped": True, "refunded": Decimal(29), "refunded_units": 1}),
        Item(id="L2", sku="K", name="盖", unit_price=9, shipped=False, disputed=True),
    )
    facts = {"email": "a@b.c", "phone": "13800000001", "address": "1 Road", "shipping": 5, "refunded": 29}
    order = Order(id="1", customer_id="c", status="shipped", total=70, owed=2, currency="EUR", items=items, **facts)
    record = order.model_dump(mode="json") | {"total": None, "amount_paid": "70"}
    load(json.dumps(record))
    assert store.order("1") == order


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.lists(st.tuples(st.integers(1, 7), st.integers(1, 50_000), st.integers(0, 100)), min_size=1, max_size=4))
def test_each_line_is_worth_what_was_paid_for_it(store, load, lines):
    number = abs(hash(tuple(lines))) % 10**12
    cents = [(count, price, count * price * percent // 100) for count, price, percent in lines]
    rows = (
        f"{at},{number},杯{at},{price / 100},{count},交易成功,{paid / 100},,,tb\n"
        for at, (count, price, paid) in enumerate(cents, 1)
    )
    load(SUB_ORDERS + "".join(rows))
    assert [share * 100 for share in item_shares(store.order(str(number))).values()] == [paid for *_, paid in cents]
