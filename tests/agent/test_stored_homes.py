"""Homes that earlier releases stored must open whole. Add an archive when the format changes, and never edit one.

`0.1.0-ledger` is one home as SQLite files and as a `pg_dump --inserts`. Each of its orders has two cups at 50, a pot
at 300 and 8 of shipping (ten times the prices in the LARGE ones), and is named for the state that it was left in.
`0.1.0-holds` is another such pair, from the release. Its orders have three tees at 50 and a pot at 300.
"""

import lzma
import os
import tarfile
from pathlib import Path

import pytest

from kefu import Agent
from kefu.testing import ScriptedModel, call
from kefu_tools.importers.orders import import_orders
from kefu_tools.store.outgoing import hold_back
from kefu_tools.store.schema import metadata

HOMES = Path(__file__).parent / "homes"


def unpack(name, tmp_path):
    with tarfile.open(HOMES / name) as stored:
        stored.extractall(tmp_path / "home", filter="data")


def test_a_stored_home_keeps_its_ledger_history_and_pending_action(tmp_path):
    unpack("0.1.0.tar.xz", tmp_path)
    with Agent(model=ScriptedModel()) as agent:
        turns, (refund,) = agent.turns("t1"), agent.shop.refunds("88231")
        assert [turn.text for turn in turns] == ["88231 坏了，退款", "确认", "Where is 123456?", "Cancel 70001"]
        assert (refund.amount, refund.id in turns[1].reply.text) == (1999, True)
        assert "cancelled" in agent.confirm(agent.pending("t1").id).text
        assert [ticket.thread for ticket in agent.desk.waiting()] == ["t2"]
        assert "10% off" in agent.knowledge.search("VIP discount")[0].text
        assert agent.home.catalog.named("C-16-512")


def restore(name, tmp_path):
    if url := os.environ.get("KEFU_DATABASE_URL"):
        import psycopg

        with psycopg.connect(url) as connection:
            connection.execute(lzma.decompress((HOMES / f"{name}.sql.xz").read_bytes()))
    else:
        unpack(f"{name}.tar.xz", tmp_path)


@pytest.fixture
def upgraded(each_database, tmp_path):
    restore("0.1.0-ledger", tmp_path)
    withdraw = call("withdraw_refund", order_id="SUBMITTED")
    cups = call("apply_refund", order_id="APPROVED", kind="quality", reason="broken", quantities={"CUP": 1})
    with Agent(model=ScriptedModel([withdraw, cups], respond=lambda _: "I see.")) as agent:
        yield agent


def refunds(agent, order_id):
    return [(refund.amount, refund.status) for refund in agent.shop.refunds(order_id)]


def test_confirmations_that_were_pending_commit_once_for_the_amounts_shown(upgraded):
    for thread in ("whole", "whole-again", "part", "retry", "rest", "cancel", "unpaid", "move"):
        pending = upgraded.pending(thread)
        assert upgraded.confirm(pending.id, thread=thread).text == upgraded.confirm(pending.id, thread=thread).text
    assert {name: refunds(upgraded, name) for name in ("WHOLE", "PART", "FAILED", "PAID", "CANCEL", "UNPAID")} == {
        "WHOLE": [(408, "submitted")],
        "PART": [(100, "submitted")],
        "FAILED": [(100, "failed"), (100, "submitted")],
        "PAID": [(100, "paid"), (308, "submitted")],
        "CANCEL": [(408, "submitted")],
        "UNPAID": [],
    }
    assert [upgraded.shop.order(name).status for name in ("CANCEL", "UNPAID")] == ["cancelled", "cancelled"]
    assert upgraded.shop.order("MOVE").address == "1 Century Avenue"


def test_refunds_in_each_state_keep_their_units_and_can_still_be_decided(upgraded):
    for status in ("submitted", "approved", "paid", "rejected", "failed"):
        assert refunds(upgraded, status) == [(100, status)]
    assert upgraded.ask("Withdraw SUBMITTED", thread="a").pending is None  # An export may have had it.
    assert "already" in upgraded.ask("A cup of APPROVED is broken", thread="b").steps[0].observation
    tickets = {ticket.thread: ticket.id for ticket in upgraded.desk.waiting()}
    upgraded.desk.approve(tickets["large"], staff="lin")
    upgraded.desk.reject(tickets["large-cancel"], staff="lin")
    assert refunds(upgraded, "LARGE") == [(4008, "submitted")]
    assert upgraded.shop.order("LARGE-CANCEL").status == "paid"
    assert [order.id for order in upgraded.shop.orders("buyer.öne@example.com")] == ["MAIL"]


def test_a_home_from_the_release_keeps_its_confirmations_holds_routes_and_erasures(each_database, tmp_path):
    restore("0.1.0-holds", tmp_path)
    with Agent(model=ScriptedModel(respond=lambda _: "I see.")) as agent:
        store = agent.shop
        for thread in ("part", "cancel", "swapping"):
            agent.confirm(agent.pending(thread, customer="ann").id, thread=thread, customer="ann")
        assert refunds(agent, "PART") == [(50, "submitted"), (50, "submitted")]
        assert (refunds(agent, "CANCEL"), len(store.exchanges("SWAPPING"))) == ([(450, "submitted")], 1)
        assert store.order("MOVED").address == "12 Secret Lane, Leeds"

        tickets = {ticket.order_id: ticket.id for ticket in agent.desk.waiting()}
        assert refunds(agent, "HELD") == [(50, "held")]
        agent.desk.approve(tickets["HELD"], staff="lin")
        agent.desk.complete(tickets["SWAP"], staff="lin")
        leaves = {name: not hold_back(store, store.refunds(name)[0].id) for name in ("HELD", "UNSENT", "EXPORTED")}
        assert leaves == {"HELD": True, "UNSENT": True, "EXPORTED": False}

        net = "NET,ann,400,TEE-M,Tee,50,2\nNET,ann,400,POT,Pot,300,1\n"
        Path("net.csv").write_text(f"order_id,customer_id,total,item_id,item_name,unit_price,quantity\n{net}")
        import_orders(store, [Path("net.csv")])
        assert (store.account("NET").balance, store.account("NET").left) == (400, {"TEE-M": 2, "POT": 1})

        assert agent.ask("Hello there", thread="erased", customer="eve").text == "I see."
        with store.database.read() as connection:
            rows = [connection.execute(table.select()).all() for table in metadata.tables.values()]
        assert "TAX998877" not in repr([tuple(row) for table in rows for row in table])
