"""The subject of requests that staff carry out, such as an invoice."""

from typing import Any

from kefu_tools.contract.intents import Intent, any_of
from kefu_tools.requests.slots import request_slots
from kefu_tools.requests.tickets import TICKETS
from kefu_tools.requests.tools import request_tools
from kefu_tools.subject import Subject

_AN_INVOICE = any_of(r"inv|rec[ei]{2}pt|fapiao|vat|tax|bill|票|抬头|税|收据")
_IS_MISSING = any_of(
    r"miss|only|with ?out|short|lack|n[o'’]?t\b|\bno\b|left|forg|empty|where|少|缺|漏|只|就一|[没不未].."
)
_IN_A_HURRY = any_of(
    r"hurr|rush|fast|quick|soon|speed|expedit|urgen|asap|priorit|chas|push|nudg|earl|need|still|slow|wait|today|by |now"
    r"|催|快[点些一]|[尽赶][快紧]|急|早|速|优先|抓紧|今天|还[不没]|慢|[等久]|帮.*发|安排|发[货出]?[吧啊呀哦]"
)
_DID_NOT_COME = any_of(r"n[o'’]?t\b|\bno|never|miss|lost|stol|gone|where|else|wrong|[没不未丢偷错]|别人|在哪")


def _request(kind: str, **fields: Any) -> Intent:
    """It applies in a shop that has a kind of request by this name."""
    return Intent(name=kind, tool="open_request", arguments={"kind": kind}, **fields)


REQUESTS = Subject(
    name="requests",
    tools=lambda services: request_tools(services.store),
    intents=[
        _request("invoice", shown_by=_AN_INVOICE, otherwise="invoice_policy", also=("search_knowledge",)),
        _request("invoice_correction", shown_by=_AN_INVOICE),
        _request("price_protection"),
        _request(
            "hurry_delivery",
            shown_by=_IN_A_HURRY,
            order_states=("paid", "shipped"),
            look_first="track",
            also=("query_logistics",),
        ),
        _request("missing_goods", shown_by=_IS_MISSING, order_states=("delivered",)),
        _request("wrong_goods", order_states=("delivered",)),
        _request("not_received", shown_by=_DID_NOT_COME, order_states=("delivered",)),
        Intent(name="request_progress", tool="query_requests"),
    ],
    slots={"open_request": request_slots},
    actions={"open_request": "issue an invoice, match a price or hurry a delivery"},
    tickets=TICKETS,
)
