"""Erasure reaches every copy of what a customer said, and a real shop has none of the demo's words."""

from pathlib import Path

import pytest

from kefu.testing import call
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.importers.orders import import_orders
from kefu_tools.store.erasure import erase_skipped_rows
from kefu_tools.store.schema import metadata

ORDERS = """order_id,customer_id,status,total,item_name,unit_price,address
A1,bob,paid,5,Cup,5,1 Road
A2,Ann@example.com,paid,oops,Cup,5,12 Secret Lane
A2,,,,Secret pot,5,
A3,bob,paid,oops,Cup,5,9 Bob Street
"""


def test_a_requests_details_are_in_no_table_and_its_thread_answers_the_next_customer(each_database, start):
    details = {"title": "Acme", "tax_id": "TAX998877"}
    agent = start(call("open_request", kind="invoice", order_id="88231", details=details), "Hello.")
    agent.confirm(agent.ask("An invoice for 88231: Acme, TAX998877", thread="t1").pending.id, thread="t1")
    agent.desk.reply(agent.desk.waiting()[0].id, "Which company?", staff="lin")
    agent.erase("c1001")
    with agent.home.database.read() as connection:
        rows = [tuple(row) for table in metadata.tables.values() for row in connection.execute(table.select())]
    assert "TAX998877" not in repr(rows)
    assert agent.ask("Hello there", thread="t1", customer="c1002").text == "Hello."
    assert [ticket.unread for ticket in agent.desk.waiting()] == [0]


def test_a_customers_skipped_rows_are_erased_wherever_they_were_written_or_it_says_so(home):
    Path("orders.csv").write_text(ORDERS)
    import_orders(home.store, [Path("orders.csv")], skip_bad_rows=Path("elsewhere"))
    Path("elsewhere/skipped-0.csv").write_bytes("原因,买家\n".encode("gbk"))
    with pytest.raises(UnavailableError, match=r"skipped-0\.csv"):
        erase_skipped_rows(home.store, "ann@example.com", home.settings.home)
    left = Path("elsewhere/skipped-1.csv").read_text()
    assert ("Secret" in left, "9 Bob Street" in left) == (False, True)


def test_the_demos_articles_go_once_a_real_shop_is_imported(start):
    agent = start()
    assert agent.knowledge.search("no-reason return")
    Path("orders.csv").write_text("order_id,customer_id,status,total\nA1,bob,paid,5\n")
    import_orders(agent.shop, [Path("orders.csv")])
    assert agent.knowledge.search("no-reason return") == []
