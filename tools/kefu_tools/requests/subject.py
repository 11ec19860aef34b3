"""The subject of requests that staff carry out, such as an invoice."""

from typing import Any

from kefu_tools.contract.intents import Intent
from kefu_tools.requests.slots import request_slots
from kefu_tools.requests.tickets import TICKETS
from kefu_tools.requests.tools import request_tools
from kefu_tools.subject import Subject


def _request(kind: str, **fields: Any) -> Intent:
    """It applies in a shop that has a kind of request by this name."""
    return Intent(name=kind, tool="open_request", arguments={"kind": kind}, **fields)


REQUESTS = Subject(
    name="requests",
    tools=lambda services: request_tools(services.store),
    intents=[
        _request("invoice", otherwise="invoice_policy", also=("search_knowledge",)),
        _request("invoice_correction"),
        _request("price_protection"),
        _request("hurry_delivery", order_states=("paid", "shipped"), look_first="track", also=("query_logistics",)),
        _request("missing_goods", order_states=("delivered",)),
        _request("wrong_goods", order_states=("delivered",)),
        _request("not_received", order_states=("delivered",)),
        Intent(name="request_progress", tool="query_requests"),
    ],
    slots={"open_request": request_slots},
    actions={"open_request": "issue an invoice, match a price or hurry a delivery"},
    tickets=TICKETS,
)
