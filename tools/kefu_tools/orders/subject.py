"""The subject of orders and their parcels."""

from kefu_tools.contract.intents import COMPARISON, CONDITION, Intent, any_of
from kefu_tools.exchanges.views import exchanges_of
from kefu_tools.orders.tickets import TICKETS
from kefu_tools.orders.tools import order_tools
from kefu_tools.requests.views import requests_of
from kefu_tools.subject import Subject

_ASPECTS = {
    "price": r"pa(y|id)|cost|price|much|charge|discount|tax|total|spen[dt]|钱|价|付|花|优惠|折|运费",
    "payment": r"payment|method|card|paypal|how did i pay|支付方式|付款方式|[么哪][^，。]{0,3}付的",
    "placed": r"when did i|what da(te|y)|(ordered|placed) on|下单|哪天买|时候买|几号买",
    "parcel": r"arriv|deliver|ship|sign|track|status|where|courier|due|到|发货|发了|签收|物流|快递|状态|进展",
    "returns": r"return|refund|send .*back|last day|deadline|window|too late|cancel|退|取消|无理由|期限",
    "address": r"address|going to|地址|寄到",
    "refund": r"refund|money back|exchange|退款|换货",
}
_A_CONDITION = any_of(
    r"\b(?:if|unless|otherwise|else|provided|assuming|long as|in case|should it|depend\w*|when\w*|once)\b"
    r"|[如若]|要是|的话|就|否则|不然|除非|万一|只要|才"
)

ORDERS = Subject(
    name="orders",
    tools=lambda services: order_tools(services.store, {"exchanges": exchanges_of, "requests": requests_of}),
    intents=[
        Intent(
            name="track",
            tool="query_logistics",
            order_states=("shipped", "paid"),
            otherwise="delivery_time",
            follow_ups=("track",),
            also=("query_order",),
        ),
        Intent(
            name="order", tool="query_order", aspects=_ASPECTS, follow_ups=("order", "track"), also=("query_logistics",)
        ),
        Intent(name="orders", tool="list_orders"),
        Intent(
            name="across",
            tool="query_order",
            aspects=_ASPECTS,
            role=COMPARISON,
            otherwise="orders",
            also=("list_orders", "calculate", "query_logistics"),
        ),
        Intent(
            name="depends",
            tool="query_order",
            aspects={"parcel": "", "refund": ""},
            role=CONDITION,
            shown_by=_A_CONDITION,
            made_of=tuple(("if_clause", request) for request in ("cancel", "person", "address", "unexplained")),
            also=("query_logistics", "query_refund", "cancel_order", "apply_refund", "change_address", "hand_off"),
        ),
    ],
    tickets=TICKETS,
)
