import json
from decimal import Decimal
from pathlib import Path

import pytest

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.orders import import_orders
from kefu_tools.shop.policy import judge_refund, signed_at
from kefu_tools.shop.shares import item_shares

EXPORTS = Path(__file__).parents[4] / "shared" / "exports"
HEADER = "order_id,customer_id,status,total,signed_at,item_name,unit_price,quantity\n"
CUP, BRUSH = "A1,c1,delivered,258,2026-06-27,cup,119,2\n", "A1,c1,delivered,258,2026-06-27,brush,20,1\n"
TAOBAO = (
    "订单编号,买家会员名,总金额,买家实际支付金额,订单状态,宝贝标题 ,物流单号 ,确认收货时间\n"
    '"=""4000000000000000017""",小鱼,100.00,90.00,交易成功,茶壶，茶杯,No:YT123,2026-06-25 10:00:00\n'
)
TAOBAO_ITEMS = (
    "订单编号,标题,价格,购买数量,订单状态\n4000000000000000017,茶壶,60,1,交易成功\n4000000000000000017,茶杯,20,2,{}\n"
)
SHOPIFY = "Name,Id,Email,Financial Status,Fulfillment Status,Total,Refunded Amount,Cancelled at\n#7,55,A@b.c,{}\n"


def judge(store, order_id, kind="quality", item_ids=None):
    return judge_refund(store.account(order_id), kind, store.settings, store.now(), item_ids)


@pytest.mark.skipif(not EXPORTS.is_dir(), reason="the sample exports are not beside the repository")
def test_the_sample_exports_give_their_right_results(store):
    assert import_orders(store, [EXPORTS]).added == 6
    taobao, jd, shopify = (store.order(number) for number in ("3812045567120938471", "290011223344", "1001"))
    assert (taobao.customer_id, taobao.total, len(taobao.items)) == ("tb_demo_01", 258, 2)
    assert (taobao.parcels[0].number, signed_at(taobao)) == ("YT7700000001", None)
    assert (jd.customer_id, jd.total, len(jd.items)) == ("jd_demo_01", 487, 2)
    assert (shopify.id, shopify.customer_id, shopify.total, shopify.currency) == (
        "#1001",
        "buyer.one@example.com",
        95,
        "USD",
    )
    assert item_shares(shopify)["KET-1"] == 54
    assert judge(store, "#1002").cause == "already_refunded"


@pytest.mark.parametrize("steps", [[(0, 1)], [(1, 0)], [(0,), (1,)], [(0, 1), (0,)]])
def test_taobaos_two_files_join_in_any_order_and_the_buyers_click_is_no_signature(store, saved, steps):
    files = saved(TAOBAO, encoding="gbk"), saved(TAOBAO_ITEMS.format("交易成功"), "items.csv", "gbk")
    for step in steps:
        import_orders(store, [files[at] for at in step])
    order = store.order("4000000000000000017")
    assert (order.customer_id, order.total, [item.name for item in order.items]) == ("小鱼", 90, ["茶壶", "茶杯"])
    assert store.parcel("YT123").order_id == order.id
    assert judge(store, order.id).cause == "signing_unknown"


def test_an_item_that_taobao_has_closed_counts_as_refunded(store, saved):
    import_orders(store, [saved(TAOBAO), saved(TAOBAO_ITEMS.format("交易关闭"), "items.csv")])
    order = store.order("4000000000000000017")
    assert (order.status, order.refunded) == ("delivered", 36)  # Its share of the 90 that was paid.


def test_a_sub_orders_amounts_are_its_own_and_not_the_orders(store, saved):
    items = "主订单编号,子订单编号,商品标题,买家实付金额,退款金额\n"
    items += "4000000000000000017,1,茶壶,54,无退款申请\n4000000000000000017,2,茶杯,36,36\n"
    import_orders(store, [saved(TAOBAO), saved(items, "items.csv")])
    order = store.order("4000000000000000017")
    assert (order.total, order.refunded, list(item_shares(order).values())) == (90, 36, [54, 36])


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        ("paid,unfulfilled,60,0,", "paid"),
        ("paid,fulfilled,60,0,", "shipped"),
        ("pending,fulfilled,60,0,", "shipped"),
        ("partially_refunded,fulfilled,60,10,", "shipped"),
        ("paid,fulfilled,60,60,", "refunded"),
        ("paid,unfulfilled,60,0,2026-06-20", "cancelled"),
    ],
)
def test_shopifys_columns_make_one_status(store, saved, cells, status):
    import_orders(store, [saved(SHOPIFY.format(cells))])
    assert (store.order("7").status, store.order("7").customer_id, store.order("55")) == (status, "a@b.c", None)


def test_a_name_column_outside_shopify_is_not_the_order_number(store, saved):
    import_orders(store, [saved("id,name,customer,status,total\n9,Li Lei,c1,paid,5\n")])
    assert store.order("9").total == 5


def test_nested_json_brings_items_parcels_and_categories(store, saved):
    items = [{"sku": "F", "name": "车厘子", "price": 30, "category": "生鲜"}, {"sku": "F", "name": "盒", "price": 5}]
    parcels = [{"number": "SF1", "signed_at": "2026-06-28T10:00:00+08:00"}]
    order = {"id": 7, "customer": {"id": "c1"}, "status": "shipped", "total": 35, "items": items, "parcels": parcels}
    import_orders(store, [saved(json.dumps({"orders": [order]}), "orders.json")])
    assert (store.order("7").status, store.parcel("SF1").status) == ("delivered", "signed")
    assert judge(store, "7", "no_reason").cause == "excluded"
    assert judge(store, "7", "no_reason", ["1"]).amount == 5


def test_a_mapping_and_status_words_cover_any_other_export(store, saved):
    path = saved("Ref,Who,State,Sum,Thing\nZ9,u1,WIP,US$4,pen\nZ9,u1,WIP,US$4,ink\n")
    mapping = {"order_id": "Ref", "customer_id": "Who", "status": "State", "item_total": "Sum", "item_name": "Thing"}
    report = import_orders(store, [path], mapping=mapping, statuses={"wip": "paid"})
    assert (store.order("z9").total, store.order("z9").currency) == (8, "USD")
    assert "no column has the total paid" in report.warnings[0]
    with pytest.raises(DataError, match='No file has the column "Tel"'):
        import_orders(store, [path], mapping=mapping | {"phone": "Tel"}, statuses={"wip": "paid"})


def test_importing_again_or_twice_over_adds_nothing(each_database, store, saved):
    path, other = saved(HEADER + CUP + "A2,c1,paid,5,,pen,5,1\n" + BRUSH), saved(HEADER + (CUP + BRUSH) * 2, "b.csv")
    assert str(import_orders(store, [path])) == "Orders: 2 added, 0 updated, 0 unchanged."
    assert str(import_orders(store, [path, other])) == "Orders: 0 added, 0 updated, 2 unchanged."
    assert [(item.name, item.quantity) for item in store.order("A1").items] == [("cup", 2), ("brush", 1)]


def test_an_item_that_was_bought_twice_is_kept_twice(store, saved):
    import_orders(store, [saved(HEADER + "A1,c1,paid,10,,pen,5,1\n" * 2)])
    assert [item.id for item in store.order("A1").items] == ["1", "2"]


def test_an_import_never_erases_a_refund_or_frees_its_item(each_database, store, saved):
    import_orders(store, [saved(HEADER + CUP + BRUSH)])
    refund = store.ledger.add_refund(store.order("A1"), "quality", "bent", judge(store, "A1", item_ids=["2"]))
    import_orders(store, [saved(HEADER + BRUSH + CUP)])
    assert store.refunds("A1") == [refund]
    assert [item.name for item in judge(store, "A1").items] == ["cup"]


def test_an_older_export_does_not_undo_the_shops_own_refund(store, saved):
    for cells in ("refunded,fulfilled,60,60,", "paid,fulfilled,60,0,"):
        import_orders(store, [saved(SHOPIFY.format(cells))])
    assert (store.order("7").status, store.order("7").refunded) == ("refunded", 60)


def test_a_corrected_tracking_number_replaces_the_wrong_one(each_database, store, saved):
    for number in ("YT1", "YT2；YT3"):
        import_orders(store, [saved(f"订单号,客户,状态,金额,快递单号\n1,c1,已发货,5,{number}\n")])
    assert [parcel.number for parcel in store.order("1").parcels] == ["YT2", "YT3"]


def test_one_bad_order_after_many_good_ones_saves_nothing(each_database, store, saved):
    good = "".join(f"A{number},c1,paid,5,,pen,5,1\n" for number in range(600))
    with pytest.raises(DataError, match="row 602: order Z has no customer"):
        import_orders(store, [saved(HEADER + good + "Z,,paid,5,,pen,5,1\n")])
    assert store.orders("c1") == []


def test_a_dry_run_counts_and_shows_progress_but_changes_nothing(home, saved):
    seen = []
    report = import_orders(
        home.store, [saved(HEADER + CUP + BRUSH)], dry_run=True, progress=lambda *at: seen.append(at)
    )
    assert (report.added, home.store.order("A1"), home.is_demo) == (1, None, True)
    assert (seen[0][0], seen[-1]) == ("orders.csv", ("Checking", 2, 2))


def test_real_orders_never_pose_as_the_demo_or_take_over_its_orders(home, saved):
    with pytest.raises(DataError, match="the demo shop has an order 88231 too"):
        import_orders(home.store, [saved(HEADER + CUP.replace("A1", "88231"))])
    assert home.is_demo
    import_orders(home.store, [saved(HEADER + CUP)])
    assert (home.is_demo, home.store.order("A1").total) == (False, Decimal(258))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + CUP.replace("A1", "3.81205E+18"), "row 2: order_id .* has lost its digits"),
        (HEADER + CUP.replace("A1", "3812045567120930000"), "row 2: order_id .* lost its last digits"),
        (HEADER + CUP + BRUSH.replace("A1", ""), "row 3: order_id has no order number"),
        (HEADER + CUP + BRUSH.replace("c1", "c2"), "row 3: order A1 has customer_id c2, but c1 at .* row 2"),
        (HEADER + CUP + BRUSH.replace("258", "20"), "row 3: order A1 has total 20.00.*item_total"),
        (HEADER + "A1,c1,paid,5,,pen,5,1\nA1,c1,paid,5,,ink,5,1\n", "row 3: each row's total is its own"),
        (HEADER + CUP.replace("c1", "t**1"), "row 2: customer_id .* is masked"),
        (HEADER + CUP.replace("delivered", "退款中"), 'row 2: status .* Pass --status "退款中='),
        (HEADER + CUP.replace("delivered", ""), "row 2: order A1 has an empty status"),
        (HEADER + CUP.replace("258", ""), "row 2: order A1 has an empty total"),
        (HEADER + CUP.replace("258", "$258"), "row 2: total .* may be in USD or CAD"),
        (HEADER + CUP.replace("258", "2.5851"), "row 2: total .* more than two decimals"),
        (HEADER + CUP.replace("2026-06-27", "06/07/2026"), "row 2: signed_at .* --dates dmy"),
        (HEADER + CUP.replace(",2\n", ",0\n"), "row 2: quantity .* must be 1 or more"),
        ("id,email,total,currency\n1,a@b.c,€5,USD\n", "row 2: total .* is not in USD"),
        ("id,email,total,date,signed_at\n1,a@b.c,5,2026-06-20,2026-06-02\n", "row 2: .* before it was placed"),
        (SHOPIFY.format("partially_refunded,fulfilled,60,,"), "row 2: .* needs the amount that was refunded"),
        (TAOBAO_ITEMS.format("交易成功"), "row 2: .* with, or after, its file of orders"),
    ],
)
def test_an_order_that_could_be_misread_is_refused_with_its_row_and_cause(store, saved, content, message):
    with pytest.raises(DataError, match=rf"orders\.csv, {message}"):
        import_orders(store, [saved(content)])
