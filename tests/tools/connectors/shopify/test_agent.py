"""Whole conversations with an agent that is connected to the mock by its settings alone."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from typer.testing import CliRunner

from kefu import Agent
from kefu.cli import app
from kefu.testing import ScriptedModel, call
from kefu_tools.services.outbox import Outbox
from kefu_tools.writeback.destination import Platform
from tests.loopback import Response
from tests.tools.connectors.shopify.mock import TOKEN
from tests.tools.connectors.shopify.store import line, transaction

pytestmark = pytest.mark.slow
CARD = "shopify_payments"


class Customer:
    def __init__(self):
        self.script = []
        self.agent = Agent("tools", model=ScriptedModel(respond=lambda _: self.script.pop(0)))
        self.agent.home.outbox.destinations.clear()  # Tests deliver when they choose to.

    def ask(self, tool, customer="ann@example.com", **args):
        self.script[:] = [call(tool, **args), "That is all."]
        return self.agent.ask(f"Please see to {args}", customer=customer, thread=customer)

    def do(self, tool, customer="ann@example.com", **args):
        asked = self.ask(tool, customer, order_id="1001", **args)
        assert asked.pending, asked.text
        return self.agent.confirm(asked.pending.id, customer=customer, thread=customer)

    def send_back(self, customer="ann@example.com", **units):
        self.do("apply_refund", customer, kind="no_reason", reason="too big", quantities=units)

    def deliver(self, minutes_later=0):
        def clock():
            return datetime.now(UTC) + timedelta(minutes=minutes_later)

        Outbox(self.agent.shop.database, [Platform(self.agent.shop, clock)], clock).deliver_due(retry_now=True)

    def ledger(self):
        return [(refund.status, refund.amount) for refund in self.agent.shop.refunds("#1001")]

    def tickets(self):
        return [ticket.kind for ticket in self.agent.desk.waiting()]


@pytest.fixture(autouse=True)
def connected(mock, monkeypatch, isolated):
    settings = {"SHOPIFY__SHOP": mock.url, "SHOPIFY__TOKEN": TOKEN, "SHOP__CURRENCY": "USD", "SHOP__LANGUAGE": "en"}
    for name, value in (settings | {"SHOP__POLICY__PAY_UP_TO": "200"}).items():
        monkeypatch.setenv(f"KEFU_{name}", value)


@pytest.fixture
def ann():
    customer = Customer()
    with customer.agent:
        yield customer


@pytest.fixture
def sold(store):
    """It costs 122.07. The mugs' 58.34 does not divide by three."""
    mugs = line("MUG", "20.00", 3, discount="5.99", tax="4.33", variantTitle="Blue")
    kettle = line("KETTLE", "60.00", discount="6.01", tax="4.34")
    return store.sell("#1001", mugs, kettle, shipping="5.00", shipping_tax="0.40")


def test_returning_an_order_unit_by_unit_pays_back_all_of_it_to_the_cent(store, sold, ann):
    store.ship(sold)
    for customer, units in (("ann@example.com", {"MUG": 1}), ("7", {"MUG": 2}), ("7", {"KETTLE": 1})):
        ann.send_back(customer, **units)
        ann.deliver()
    amounts = [Decimal("19.44"), Decimal("38.90"), Decimal("63.73")]
    assert store.paid_back(sold) == [(CARD, amount) for amount in amounts]
    assert (ann.ledger(), ann.tickets()) == ([("paid", amount) for amount in amounts], [])
    assert [refund["shipping"] for refund in sold["refunds"]] == [None, None, {"fullRefund": True}]


def test_a_stranger_is_offered_nothing(mock, store, sold, ann):
    for stranger in ("joann@example.com", "77"):
        assert ann.ask("cancel_order", stranger, order_id="1001").pending is None
    assert "Order" in mock.operations and not sold["cancelledAt"]


def test_a_cancellation_is_made_at_shopify_before_it_is_told_and_then_refunded(store, sold, ann):
    assert "has been cancelled" in ann.do("cancel_order").text and sold["cancelledAt"]
    ann.deliver()
    assert (store.paid_back(sold), ann.ledger()) == ([(CARD, Decimal("122.07"))], [("paid", Decimal("122.07"))])
    assert (ann.agent.shop.account("1001").balance, ann.tickets()) == (0, [])


def test_a_cancelled_line_is_refunded_and_the_rest_can_ship_and_come_back(store, sold, ann):
    ann.do("cancel_order", item_ids=["KETTLE"])
    ann.deliver()
    store.ship(sold, {"MUG": 3})
    ann.send_back(MUG=1)
    ann.deliver()
    assert ann.ledger() == [("paid", Decimal("58.33")), ("paid", Decimal("19.44"))]
    assert (store.stock, ann.tickets()) == (["KETTLE"], [])


def test_an_unpaid_order_is_cancelled_with_no_refund(store, ann):
    sold = store.sell("#1001", line("CAP", 9), payments=[transaction("AUTHORIZATION", 9)])
    ann.do("cancel_order")
    ann.deliver()
    assert sold["cancelledAt"] and (store.paid_back(sold), ann.ledger(), ann.tickets()) == ([], [], [])


def test_an_address_is_changed_at_shopify(sold, ann):
    reply = ann.do("change_address", address="9 Elm Street, Austin, TX 78701")
    assert "9 Elm Street" in reply.text and sold["shippingAddress"]["zip"] == "78701"


def test_a_refund_whose_answer_was_lost_is_paid_once_even_after_its_key_has_expired(mock, store, sold, ann):
    store.ship(sold)
    ann.send_back(MUG=1)
    mock.after["CreateRefund"].append(Response(drop=True))
    ann.deliver()
    assert ann.ledger() == [("submitted", Decimal("19.44"))]
    store.keys.clear()
    ann.deliver(minutes_later=25 * 60)
    assert (ann.ledger(), store.paid_back(sold)) == ([("paid", Decimal("19.44"))], [(CARD, Decimal("19.44"))])


def test_a_pending_refund_that_the_gateway_then_fails_goes_to_staff(store, sold, ann):
    store.ship(sold)
    store.gateway_says = "PENDING"
    ann.send_back(MUG=1)
    ann.deliver()
    assert (ann.ledger()[0][0], ann.tickets()) == ("submitted", [])
    sold["transactions"][-1]["status"] = "FAILURE"
    ann.deliver()
    assert (ann.ledger()[0][0], len(ann.tickets()), store.paid_back(sold)) == ("held", 1, [])


def test_what_staff_refund_at_shopify_meanwhile_is_not_paid_again(store, sold, ann):
    store.ship(sold)
    ann.send_back(KETTLE=1)
    store.refund(sold, {"KETTLE": 1}, "58.33")
    ann.deliver()
    assert (store.paid_back(sold), ann.ledger()[0][0]) == ([(CARD, Decimal("58.33"))], "held")


def test_an_exchange_finds_its_variant_in_the_live_catalogue_and_leaves_a_note(store, sold, ann):
    store.ship(sold)
    store.stock_up("mug", ("Blue", {"sku": "MUG"}), ("Red", {"sku": "MUG-R"}))
    ann.do("exchange_items", item_ids=["MUG"], new_skus=["MUG-R"], reason="I prefer red")
    ann.deliver()
    assert any("MUG-R" in note for note in sold["notes"].values())


def test_the_doctor_names_a_missing_permission(mock, sold, monkeypatch):
    monkeypatch.setattr("kefu.cli.setup._configured_model", lambda _: "none")
    assert CliRunner().invoke(app, ["doctor"]).exit_code == 0
    mock.scopes.remove("write_orders")
    ailing = CliRunner().invoke(app, ["doctor"])
    assert ailing.exit_code == 1 and "Give the app the scope write_orders." in ailing.output
