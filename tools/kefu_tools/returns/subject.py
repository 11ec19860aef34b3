"""The subject of returns, cancellations and refunds."""

from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.intents import GIVING_UP, Intent
from kefu_tools.returns.follow_ups import report_tool, withdraw_tool
from kefu_tools.returns.slots import cancellation_slots, refund_slots
from kefu_tools.returns.tools import cancel_tool, refund_tool
from kefu_tools.subject import Services, Subject

_FAULT, _NO_FAULT = {"kind": "quality"}, {"kind": "no_reason"}
_RECEIVED, _REFUNDED = ("delivered",), ("refund",)


def _tools(services: Services) -> list[ShopTool]:
    return [make(services.store) for make in (refund_tool, cancel_tool, report_tool, withdraw_tool)]


RETURNS = Subject(
    name="returns",
    tools=_tools,
    intents=[
        Intent(name="faulty", tool="apply_refund", arguments=_FAULT, order_states=_RECEIVED),
        Intent(name="unwanted", tool="apply_refund", arguments=_NO_FAULT, order_states=(*_RECEIVED, "paid")),
        Intent(name="unexplained", tool="apply_refund", order_states=(*_RECEIVED, "paid"), phrase="whats_wrong"),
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
            order_states=(*_RECEIVED, "paid"),
            offers=("unwanted", "exchange"),
        ),
        Intent(name="cancel", tool="cancel_order", order_states=("paid", "unpaid")),
        Intent(
            name="refund_progress",
            tool="query_refund",
            order_states=_REFUNDED,
            otherwise="refund_time",
            also=("search_knowledge",),
        ),
        Intent(name="withdraw", tool="withdraw_refund", order_states=_REFUNDED, role=GIVING_UP),
        Intent(name="sent_back", tool="report_return", order_states=_REFUNDED),
    ],
    slots={"apply_refund": refund_slots, "cancel_order": cancellation_slots},
    actions={"apply_refund": "refund", "cancel_order": "cancel an order", "withdraw_refund": "withdraw a refund"},
)
