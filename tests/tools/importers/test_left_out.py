"""Nothing that bears on a customer's money is dropped silently, and a few bad rows need not cost a file."""

import csv
import json

import pytest

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.orders import import_orders
from kefu_tools.importers.tracking import import_tracking
from kefu_tools.shop.shares import item_shares

TWO_LINES = "order_id,customer,status,total,item,price,{}\n1,c,paid,70,kettle,60,{}\n1,c,paid,70,mug,20,{}\n"
HEADER = "order_id,customer,status,total,item,price\n"


@pytest.mark.parametrize(
    ("header", "cell", "field"),
    [
        ("Money Returned", "10", "refunded"),
        ("chargebackAmt", "-10.00", "refunded"),
        ("Refund date", "2026-06-20", "refunded"),
        ("已退金额（元）", "10", "refunded"),
        ("Amount due", "$10", "owed"),
        ("尾款", "10", "owed"),
        ("Item promo", "10", "item_discount"),
        ("单品优惠", "10", "item_discount"),
        ("RMA", "approved", "after_sales"),
        ("维权进度", "处理中", "after_sales"),
    ],
)
def test_a_column_that_could_change_a_refund_stops_the_import_and_names_its_options(store, saved, header, cell, field):
    path = saved(TWO_LINES.format(header, "", cell))
    with pytest.raises(DataError) as stop:
        import_orders(store, [path])
    assert f'--map "{field}={header}", or leave it out with --ignore "{header}"' in str(stop.value)
    assert import_orders(store, [path], ignore=[header]).notes[0].endswith(f"Columns left out: {header}.")


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("Money Returned", "0.00"),
        ("RMA", "no"),
        ("Return policy", "30 days"),
        ("Discount code", "TEN"),
        ("Payment due date", "2026-07-01"),
        ("Store coupon", "10"),
    ],
)
def test_a_column_that_changes_nothing_is_only_listed(store, saved, header, cell):
    assert header in import_orders(store, [saved(TWO_LINES.format(header, cell, cell))]).notes[0]


@pytest.mark.parametrize("header", ["Discount", "Promo"])
@pytest.mark.parametrize(("cells", "shares"), [(("0", "10"), [60, 10]), (("", "10"), [60, 10]), (("5", "5"), [55, 15])])
def test_a_discount_that_may_be_each_lines_own_has_to_be_settled(store, saved, header, cells, shares):
    path = saved(TWO_LINES.format(header, *cells))
    with pytest.raises(DataError, match="item_discount="):
        import_orders(store, [path])
    import_orders(store, [path], mapping={"item_discount": header})
    assert list(item_shares(store.order("1")).values()) == shares


def test_a_lines_total_under_its_price_is_its_discount(store, saved):
    import_orders(store, [saved(TWO_LINES.format("Line total", 60, 10))])
    assert [item.discount for item in store.order("1").items] == [0, 10]


def test_a_list_of_refunds_in_json_is_not_dropped(store, saved):
    path = saved(json.dumps({"id": 1, "customer": "c", "total": 9, "returns": [{"sum": 2}, {"sum": 3}]}))
    with pytest.raises(DataError, match=r'"returns\.sum" looks like money given back'):
        import_orders(store, [path])
    import_orders(store, [path], mapping={"refunded": "returns.sum"})
    assert store.order("1").refunded == 5


def test_an_unknown_after_sales_word_stops_the_import_until_it_is_explained(store, saved):
    path = saved("订单号,客户,金额,售后状态\n1,c,9,仲裁中\n")
    with pytest.raises(DataError, match=r'--status "仲裁中=…" with none \| open \| refunded'):
        import_orders(store, [path])
    import_orders(store, [path], statuses={"仲裁中": "open"})
    assert store.order("1").items[0].disputed


def test_an_orders_state_on_every_row_does_not_refund_more_than_its_figure(store, saved):
    import_orders(store, [saved(TWO_LINES.format("售后状态,退款金额", "退款成功,5", "退款成功,5"))])
    assert (store.order("1").status, store.order("1").refunded) == ("paid", 5)


@pytest.mark.parametrize(
    "again",
    [
        ["tea cup,20", "kettle,60"],
        ["tea cup,20", "steel kettle,60"],
        ["kettle,55", "tea cup,25"],
        ["pen,1", "tea cup,20", "kettle,60"],
    ],
)
def test_a_renamed_item_with_no_sku_keeps_its_id(store, saved, again):
    for rows in (["kettle,60", "cup,20"], again):
        import_orders(store, [saved(HEADER + "".join(f"1,c,paid,80,{row}\n" for row in rows))])
    ids = {item.name.split()[-1]: item.id for item in store.order("1").items}
    assert (ids["kettle"], ids["cup"]) == ("1", "2")


def test_a_state_on_an_orders_first_row_alone_sends_its_other_lines_to_a_person(store, saved):
    import_orders(store, [saved(f"{HEADER[:-1]},Refund status\n1,c,paid,80,pot,60,refunded\n1,,,,mug,20,\n")])
    assert [(item.refunded_units, item.disputed) for item in store.order("1").items] == [(1, False), (0, True)]


def test_a_line_keeps_its_id_when_its_sku_changes(store, saved):
    for sku in ("OLD", "NEW"):
        import_orders(store, [saved(f"order_id,customer,total,item,sku,price\n1,c,5,pen,{sku},5\n")])
    assert [(item.id, item.sku) for item in store.order("1").items] == [("OLD", "NEW")]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("2,c,paid,9,ink,four", "is not an amount"),
        ("2,other,paid,9,ink,4", "has customer_id other"),
        ("2,c,paid,9,ink, blue,4", "7 cells under 6 headers"),
        (",c,paid,9,ink,4", "has no order number"),
    ],
)
def test_a_bad_row_costs_only_its_own_order_which_is_written_out_whole(store, saved, tmp_path, bad, cause):
    path = saved(f"{HEADER}1,c,paid,5,pen,5\n2,c,paid,9,=pen(),5\n{bad}\n3,c,paid,5,pen,5\n")
    report = import_orders(store, [path], skip_bad_rows=tmp_path / "out")
    assert (str(report), store.order("2")) == ("Orders: 2 added, 0 updated, 0 unchanged, 1 skipped.", None)
    (written,) = (tmp_path / "out").iterdir()
    assert str(written) in report.notes[-1]
    _, first, second = csv.reader(written.read_text("utf-8-sig").splitlines())
    assert (cause in first[0], first[5], second[5]) == (True, "'=pen()", "ink")


def test_skipped_rows_can_be_mended_and_imported(store, saved, tmp_path):
    path = saved(f"{HEADER}1,c,paid,5,pen,5\n4000000000000000017,c,WIP,5,pen,5\n")
    import_orders(store, [path], skip_bad_rows=tmp_path / "out", dry_run=True)
    assert not (tmp_path / "out").exists()
    import_orders(store, [path], skip_bad_rows=tmp_path / "out")
    import_orders(store, [tmp_path / "out"], statuses={"WIP": "paid"})
    assert store.order("4000000000000000017").total == 5


def test_a_file_with_no_usable_row_is_still_refused(store, saved, tmp_path):
    with pytest.raises(DataError, match=r"No row can be used.*row 2: status"):
        import_orders(store, [saved(HEADER + "1,c,WIP,5,pen,5\n")], skip_bad_rows=tmp_path / "out")


def test_a_parcel_of_an_unknown_order_can_be_skipped(store, saved, tmp_path):
    import_orders(store, [saved(HEADER + "1,c,paid,5,pen,5\n")])
    report = import_tracking(store, [saved("order,number\n9,A9\n1,No:A1\n")], skip_bad_rows=tmp_path / "out")
    assert (report.added, report.skipped, store.parcel("A1").order_id) == (1, 1, "1")
