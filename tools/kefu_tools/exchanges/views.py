"""An exchange as a result."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from kefu_tools.contract.results import Caller, Line, Result, Source
from kefu_tools.language import say, show_money
from kefu_tools.orders.views import item_name, told
from kefu_tools.returns.views import sending_back
from kefu_tools.shop.account import Account
from kefu_tools.shop.records import Exchange, Order, Swap
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.store.store import Store


def _pairs(swaps: Sequence[Swap], order: Order, caller: Caller) -> list[dict[str, str]]:
    names = {item.id: item_name(item, caller) for item in order.items}
    counted = Counter((names.get(swap.item_id, swap.item_id), swap.new_name) for swap in swaps)
    return [{"from": old + (f" ×{count}" if count > 1 else ""), "to": new} for (old, new), count in counted.items()]


def _show_swap(old: str, new: str, caller: Caller) -> str:
    if old == new:
        return say(caller.language, "exchanges.replacement", old=old)
    return say(caller.language, "exchanges.swap", old=old, new=new)


def show_swaps(swaps: Sequence[Swap], order: Order, caller: Caller) -> str:
    pairs = _pairs(swaps, order, caller)
    between = "；" if caller.language == "zh" else "; "  # A variant's label may have commas of its own.
    return between.join(_show_swap(pair["from"], pair["to"], caller) for pair in pairs)


def direction(difference: Decimal) -> str:
    return "more" if difference > 0 else "less" if difference < 0 else "same"


def exchange_view(exchange: Exchange, order: Order, caller: Caller, settings: ShopSettings) -> Result:
    language, swaps = caller.language, show_swaps(exchange.swaps, order, caller)
    text = say(language, f"exchanges.state.{exchange.status}", id=exchange.id, order=order.id, swaps=swaps)
    new = ", ".join(dict.fromkeys(swap.new_sku for swap in exchange.swaps))
    lines = [Line(text=text, gist=f"exchange for {new}: {exchange.status.replace('_', ' ')}")]
    if exchange.is_open:
        amount = show_money(abs(exchange.difference), exchange.currency, language)
        way = direction(exchange.difference)
        gist = f"costs {amount} {way}" if exchange.difference else "same price"
        lines.append(Line(text=say(language, f"exchanges.difference.{way}", id=exchange.id, amount=amount), gist=gist))
    sending = sending_back(exchange, caller, settings)
    data = {
        "exchange_id": exchange.id,
        "order_id": order.id,
        "status": exchange.status,
        "items": _pairs(exchange.swaps, order, caller),
        "difference": str(exchange.difference),
        "currency": exchange.currency,
        **sending.data,
    }
    return told(
        caller,
        [*lines, *sending.lines],
        data=data,
        card={"type": "exchange", **data, "status_text": say(language, f"exchanges.status.{exchange.status}")},
        subject=f"order {order.id}",
        sources=(Source(kind="ledger", ref=exchange.id, at=exchange.updated_at),),
    )


def exchanges_of(store: Store, caller: Caller, account: Account) -> list[Result]:
    return [exchange_view(exchange, account.order, caller, store.settings) for exchange in account.exchanges]
