"""The tools that work on a shop's orders. A new subject is listed here."""

from kefu_tools.addresses.tools import address_tool
from kefu_tools.contract.declare import ShopTool
from kefu_tools.exchanges.tools import exchange_tool
from kefu_tools.exchanges.views import exchanges_of
from kefu_tools.orders.tools import order_tools
from kefu_tools.requests.tools import request_tools
from kefu_tools.requests.views import requests_of
from kefu_tools.returns.follow_ups import report_tool, withdraw_tool
from kefu_tools.returns.tools import cancel_tool, refund_tool
from kefu_tools.store.store import Store


def store_tools(store: Store) -> list[ShopTool]:
    return [
        *order_tools(store, {"exchanges": exchanges_of, "requests": requests_of}),
        refund_tool(store),
        cancel_tool(store),
        address_tool(store),
        exchange_tool(store),
        report_tool(store),
        withdraw_tool(store),
        *request_tools(store),
    ]
