import csv
import io
from decimal import Decimal

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from kefu.cli import app
from kefu.home import Home
from kefu.settings import load_settings
from kefu_tools.shop.policy import Allowed
from tests.loopback import Loopback, failure

ORDERS = "Ref,customer,status,total\n3812045567120938471,007,WIP,258\n"
HOW = ("--map", "order_id=Ref", "--status", "WIP=paid")
REASON = '=HYPERLINK("x");+1 坏了'


def kefu(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


@pytest.fixture
def refund(store, saved):
    kefu("import", "orders", saved(ORDERS), *HOW)
    allowed = Allowed((), Decimal("258.00"), needs_staff=False)
    return store.ledger.add_refund(store.order("3812045567120938471"), "quality", REASON, allowed)


def test_a_dry_run_makes_no_home_and_an_import_makes_an_empty_one(saved, tmp_path):
    assert "Dry run" in kefu("import", "orders", saved(ORDERS), *HOW, "--dry-run").stdout
    assert not (tmp_path / "home").exists()
    assert kefu("import", "orders", saved(ORDERS), *HOW).output.startswith("Orders: 1 added, 0 updated, 0 unchanged.\n")
    with Home(load_settings()) as home:
        assert (len(home.store.orders("007")), home.store.order("88231"), home.is_demo) == (1, None, False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("orders", "order_id,customer,status,total\n1,c1,paid,5\n"),
        ("tracking", "number,location\n123456,Wuhan\n"),
        ("products", "name,price,url\nMug,5,https://shop.example/mug\n"),
        ("knowledge", "question,answer\nDo you wrap gifts?,Yes.\n"),
    ],
)
def test_any_import_ends_the_demo_and_says_that_its_orders_remain(home, saved, kind, content):
    assert (kefu("import", kind, saved(content), "--dry-run").exit_code, home.is_demo) == (0, True)
    assert "still holds the demo shop's orders" in kefu("import", kind, saved(content)).stderr
    assert not home.is_demo


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("import", "orders", "missing.csv"), "Cannot read missing.csv"),
        (("import", "orders", "orders.csv", "--map", "Ref"), "--map takes two names"),
        (("import", "orders", "orders.csv", "--map", "Ref=order_id"), "The fields are order_id, customer_id"),
        (("import", "orders", "orders.csv", "--encoding", "klingon"), "no text encoding named klingon"),
        (("export", "refunds", "-o", "nowhere/refunds.csv"), "Cannot write nowhere"),
        (("refund", "RF0"), "There is no refund RF0"),
        (("outbox", "deliver"), "No webhook is set"),
    ],
)
def test_a_mistake_gets_its_cause(store, saved, arguments, message):
    saved(ORDERS)
    assert message in str(kefu(*arguments).exception)


def test_exported_csv_keeps_ids_as_text_and_runs_no_formula(refund, tmp_path):
    kefu("export", "refunds", "-o", "refunds.csv")
    content = (tmp_path / "refunds.csv").read_bytes()
    assert content == kefu("export", "refunds").stdout_bytes
    assert content.startswith(b"\xef\xbb\xbfrefund_id,")
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (row["order_id"], row["customer_id"], row["amount"]) == ("3812045567120938471\t", "007\t", "258.00")
    assert (row["reason"], row["created_at"]) == ("'=HYPERLINK(\"x\");'+1 坏了", "2026-06-29T14:30:00+08:00")


def test_exported_xlsx_holds_text_exactly_and_amounts_as_numbers(refund, tmp_path):
    kefu("export", "refunds", "-o", "refunds.xlsx")
    header, cells = load_workbook(tmp_path / "refunds.xlsx").active.rows
    row = {name.value: (cell.value, cell.data_type) for name, cell in zip(header, cells, strict=True)}
    assert (row["order_id"], row["reason"], row["amount"]) == ((refund.order_id, "s"), (REASON, "s"), (258, "n"))


def test_a_refund_marked_paid_leaves_the_list_to_pay_and_cannot_go_back(store, refund):
    assert refund.id in kefu("export", "refunds", "--status", "submitted").stdout
    assert kefu("refund", refund.id, "--status", "paid").stdout.endswith("258.00 CNY  paid\n")
    assert refund.id not in kefu("export", "refunds", "--status", "submitted").stdout
    assert "cannot become failed" in str(kefu("refund", refund.id, "--status", "failed").exception)


def test_the_outbox_can_be_seen_and_delivered(refund, monkeypatch):
    with Loopback([failure(503), {}]) as shop:
        monkeypatch.setenv("KEFU_WEBHOOK__URL", shop.url)
        monkeypatch.setenv("KEFU_WEBHOOK__SECRET", "s3cret")
        assert "HTTP 503" in str(kefu("outbox", "deliver").exception)
        assert "attempt 1: HTTP 503" in kefu("outbox", "list").stdout
        assert kefu("outbox", "deliver", "--now").stdout == "Delivered: 1. Waiting: 0.\n"


def test_the_command_says_how_it_read_a_file_and_where_it_put_the_bad_rows(store, saved, tmp_path):
    path = saved("订单号,客户,状态,金额,已退\n1,张三,已付款,5,1\n2,李四,已付款,五元,0\n", encoding="gbk")
    said = kefu("import", "orders", path, "--currency", "HKD", "--ignore", "已退", "--skip-bad-rows").stdout
    assert "orders.csv: plain layout, GBK, HKD. Columns left out: 已退." in said
    assert str(tmp_path / "home" / "skipped" / "skipped-1.csv") in said
