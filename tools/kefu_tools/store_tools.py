"""The tools that work on a shop's orders. A new subject is listed here."""

from kefu_tools.contract.declare import ShopTool
from kefu_tools.orders.tools import order_tools
from kefu_tools.returns.tools import write_tools
from kefu_tools.store.store import Store


def store_tools(store: Store) -> list[ShopTool]:
    return [*order_tools(store), *write_tools(store)]
