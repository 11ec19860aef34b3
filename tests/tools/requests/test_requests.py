import re
import tomllib
from importlib.resources import files

import pytest
from pydantic import ValidationError
from typer.testing import CliRunner

from kefu.cli.ledger import app
from kefu.home import Home
from kefu.settings import load_settings
from kefu_tools.requests.demo import DEMO_REQUESTS
from kefu_tools.shop.records import guest_of
from kefu_tools.shop.settings import ShopSettings
from tests.conftest import caller
from tests.tools.counter import store_tools

INVOICE = {"kind": "invoice", "details": {"title": "=Acme Ltd", "tax_id": "91110108"}}


def test_a_request_opens_one_ticket_sends_one_event_and_can_be_asked_after(shop):
    first = shop.ask("open_request", "88231", **INVOICE)
    assert "Acme Ltd" in first.proposal.summary and "Acme" not in first.proposal.key
    receipt = shop.commit(first)
    [ticket], [event] = shop.store.tickets.waiting(), shop.home.outbox.waiting()
    assert (ticket.order_id, ticket.details, "not decided" in receipt.text) == ("88231", INVOICE["details"], True)
    assert (event.event, event.payload["details"], event.payload["order"]["total"]) == (
        "request.opened",
        ticket.details,
        "1999.00",
    )
    again = shop.ask("open_request", "88231", **INVOICE)
    assert (again.proposal, ticket.id in again.text) == (None, True)
    shop.decide("reject", ticket)
    assert "could not grant" in shop.ask("query_order", "88231").text
    assert "could not grant" in shop.ask("query_requests", None).text
    assert shop.ask("open_request", "88231", **INVOICE).proposal.key != first.proposal.key
    assert "title: =Acme Ltd" in CliRunner().invoke(app, ["export", "requests"]).output


@pytest.mark.parametrize(("language", "words"), [("en", "tax number"), ("zh", "税号")])
def test_a_missing_field_is_asked_for(shop, language, words):
    shop.caller = caller(language)
    asked = shop.ask("open_request", "88231", kind="invoice", details={"title": "Acme", "tax_id": " "})
    assert (asked.proposal, asked.ends, words in asked.text) == (None, "needs_input", True)


def test_only_the_shops_own_kinds_and_fields_and_the_customers_own_orders_are_taken(shop):
    with pytest.raises(ValidationError, match="hurry_delivery"):
        shop.ask("open_request", "88231", kind="free_money")
    assert shop.offer("open_request", "88231", kind="hurry_delivery", details={"amount": "5"}) == "invalid"
    assert shop.offer("open_request", "99001", kind="hurry_delivery") == "not_found"


def test_a_guest_does_not_see_the_customers_requests(shop):
    shop.do("open_request", "88231", **INVOICE)
    shop.caller = caller(customer=guest_of("88231"))
    assert shop.ask("query_requests", None).data == {"requests": []}
    assert "invoice" not in shop.ask("query_order", "88231").text


def test_a_shop_words_its_own_fields_and_a_request_needs_no_order(shop):
    kind = {"name": "new_email", "description": "Change my e-mail.", "fields": {"email": "your new address"}}
    shop.set_up(ShopSettings(requests=[kind]))
    assert shop.ask("open_request", None, kind="new_email").text.endswith("your new address.")
    assert "Change my e-mail" in shop.do("open_request", None, kind="new_email", details={"email": "a@b.example"}).text


def test_a_shop_that_declares_no_requests_has_no_tool_for_them():
    with Home(load_settings(), empty=True) as home:
        assert not [tool for tool in store_tools(home.store) if "request" in tool.name]


def test_the_commented_examples_are_the_demos():
    template = files("kefu.cli").joinpath("kefu.toml").read_text(encoding="utf-8")
    examples = re.sub("(?m)^# ", "", template[template.index("# [[shop.requests]]") :])
    assert ShopSettings(**tomllib.loads(examples)["shop"]).requests == DEMO_REQUESTS
