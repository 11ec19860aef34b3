"""The subject of returns, cancellations and refunds."""

from typing import Any

from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.intents import GIVING_UP, Intent, any_of
from kefu_tools.returns.follow_ups import report_tool, withdraw_tool
from kefu_tools.returns.slots import cancellation_slots, refund_slots
from kefu_tools.returns.tickets import TICKETS
from kefu_tools.returns.tools import cancel_tool, refund_tool
from kefu_tools.subject import Services, Subject

_FAULT, _NO_FAULT = {"kind": "quality"}, {"kind": "no_reason"}
# Without one of these words, a message only reports a fault or a dislike, and the customer is asked what they want.
_ASKS_TO_RETURN = any_of(r"ret[ur]|refu?nd|money|\bback\b|reimburs|repay|credit|\brma\b|退|还[给你]|寄回|不想?要|钱")
_ABOUT_A_REFUND = any_of(
    r"refu?nd|money|ret[ur]|reimburs|credit|paid|pay|exchang|replace|sent|cancel|account|approv|status"
    r"|[退钱款账帐换寄审返]|收到|多久"
)
_RECEIVED, _PAID_FOR, _REFUNDED = ("delivered",), ("delivered", "paid"), ("refund",)


def _return(name: str, **fields: Any) -> Intent:
    """A request to return goods. If they have not shipped, it is one to cancel."""
    return Intent(
        name=name,
        tool="apply_refund",
        shown_by=_ASKS_TO_RETURN,
        instead={"paid": "cancel", "unpaid": "cancel"},
        follow_ups=("return_postage", "refund_time", "return_how", "return_address"),
        **fields,
    )


def _tools(services: Services) -> list[ShopTool]:
    return [make(services.store) for make in (refund_tool, cancel_tool, report_tool, withdraw_tool)]


RETURNS = Subject(
    name="returns",
    tools=_tools,
    intents=[
        _return("faulty", arguments=_FAULT, order_states=_RECEIVED, made_of=(("damaged", "unexplained"),)),
        _return("unwanted", arguments=_NO_FAULT, order_states=_PAID_FOR, made_of=(("dislike", "unexplained"),)),
        _return("unexplained", order_states=_PAID_FOR, phrase="whats_wrong"),
        Intent(
            name="damaged",
            tool="apply_refund",
            arguments=_FAULT,
            order_states=_RECEIVED,
            offers=("faulty", "exchange", "person"),
        ),
        Intent(
            name="dislike",
            tool="apply_refund",
            arguments=_NO_FAULT,
            order_states=_PAID_FOR,
            offers=("unwanted", "exchange"),
        ),
        Intent(name="cancel", tool="cancel_order", order_states=("paid", "unpaid"), follow_ups=("refund_time",)),
        Intent(
            name="refund_progress",
            tool="query_refund",
            order_states=_REFUNDED,
            otherwise="refund_time",
            shown_by=_ABOUT_A_REFUND,
            follow_ups=("refund_progress", "refund_time"),
            also=("search_knowledge",),
        ),
        Intent(name="withdraw", tool="withdraw_refund", order_states=_REFUNDED, role=GIVING_UP),
        Intent(name="sent_back", tool="report_return", order_states=_REFUNDED),
    ],
    slots={"apply_refund": refund_slots, "cancel_order": cancellation_slots},
    actions={"apply_refund": "refund", "cancel_order": "cancel an order", "withdraw_refund": "withdraw a refund"},
    tickets=TICKETS,
)
