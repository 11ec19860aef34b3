"""An order as a result: data for the model, sentences for the customer, a card for the page."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from kefu_tools.contract.results import Caller, Line, Result, Source
from kefu_tools.language import join_sentences, say, show_date, show_list, show_money, show_weekday
from kefu_tools.shop.records import Item, Order
from kefu_tools.shop.shares import LinePrice, item_shares, line_prices

_MOST_NAMED = 12


def present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "", [], ())}


def local(moment: datetime | None, caller: Caller) -> str | None:
    return f"{moment.astimezone(caller.now.tzinfo):%Y-%m-%d %H:%M}" if moment else None


def local_day(moment: datetime, caller: Caller) -> date:
    return moment.astimezone(caller.now.tzinfo).date()


def distance(day: date, caller: Caller) -> str:
    """For a gist: how far the day is from today."""
    days = (day - caller.now.date()).days
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}
    return near.get(days) or (f"in {days} days" if days > 0 else f"{-days} days ago")


def day_gist(day: date, caller: Caller) -> str:
    month = say.entry("en", "language.months")[day.month - 1]
    return f"{show_weekday(day, 'en')} {day.day} {month}, {distance(day, caller)}"


def told(caller: Caller, lines: Sequence[Line], **fields: Any) -> Result:
    """A result whose text is these lines."""
    return Result(text=join_sentences([line.text for line in lines], caller.language), lines=tuple(lines), **fields)


def combine(views: Sequence[Result], caller: Caller, **fields: Any) -> Result:
    """Several views as one result, with the first one's card and subject."""
    # Two returns share one address, which is said once.
    distinct = {line.model_copy(update={"topic": ""}): line for view in views for line in view.all_lines}
    lines = fields.pop("lines", list(distinct.values()))
    merged = {
        "card": next((view.card for view in views if view.card), None),
        "subject": next((view.subject for view in views if view.subject), None),
        "sources": tuple(source for view in views for source in view.sources),
    }
    return told(caller, lines, **(merged | fields))


def on_topic(topic: str, *views: Result) -> list[Result]:
    """The views with their lines marked, so that a question about one topic can be answered with those alone."""
    return [
        view.model_copy(update={"lines": tuple(line.model_copy(update={"topic": topic}) for line in view.all_lines)})
        for view in views
    ]


def in_full(result: Result) -> Result:
    """The result with no line that a reply may leave out."""
    return result.model_copy(
        update={"lines": tuple(line.model_copy(update={"always": True}) for line in result.all_lines)}
    )


def _with_variant(name: str, item: Item) -> str:
    return name if name.casefold().rstrip(")）").endswith(item.variant.casefold()) else f"{name} {item.variant}"


def item_name(item: Item, caller: Caller) -> str:
    return _with_variant(item.name_en if caller.language != "zh" and item.name_en else item.name, item)


def item_names(items: Sequence[Item], caller: Caller) -> str:
    names = [item_name(item, caller) + (f" ×{item.quantity}" if item.quantity > 1 else "") for item in items]
    return show_list(names, caller.language) or say(caller.language, "orders.goods")


def first_item_names(items: Sequence[Item], caller: Caller) -> str:
    """Enough names to say which order it is. A confirmation has them all."""
    names, left_out = item_names(items[:_MOST_NAMED], caller), len(items) - _MOST_NAMED
    return say(caller.language, "orders.and_more", items=names, count=left_out) if left_out > 0 else names


def goods_gist(items: Sequence[Item]) -> str:
    return ", ".join(_with_variant(item.name_en or item.name, item) for item in items) or "goods"


def due_days(order: Order) -> list[date]:
    return [parcel.due_on for parcel in order.parcels if parcel.due_on and order.status == "shipped"]


def standouts(orders: Sequence[Order], *, are_all: bool) -> dict[str, str]:
    """For gists: what sets an order apart, which a small model cannot pick out of a list. The newest comes first."""
    if len(orders) < 2:
        return {}
    marks = [("newest", orders[0])] + [("oldest", orders[-1])] * are_all
    if are_all and len({order.currency for order in orders}) == 1:
        by_total = sorted(orders, key=lambda order: order.total)
        marks += [("cheapest", by_total[0]), ("dearest", by_total[-1])]
    coming = {order.id: max(days) for order in orders if (days := due_days(order))}
    if len(set(coming.values())) == len(coming) > 1:
        marks.append(("first to arrive", min((o for o in orders if o.id in coming), key=lambda o: coming[o.id])))
    return {order.id: "".join(f", the {mark}" for mark, its in marks if its is order) for order in orders}


def _item_data(order: Order, item: Item, paid: Decimal, line: LinePrice, caller: Caller) -> dict[str, Any]:
    data = {"id": item.id, "name": item_name(item, caller), "quantity": item.quantity, "price": str(item.unit_price)}
    sku = item.sku if item.sku != item.id else None
    differs = paid != item.unit_price * item.quantity and order.payment != "unpaid"
    amounts = {name: str(amount) for name, amount in (("discount", line.discount), ("tax", line.tax)) if amount}
    return data | amounts | present(sku=sku, paid=str(paid) if differs else None, shipped=item.shipped)


def _item_line(order: Order, item: Item, line: LinePrice, caller: Caller) -> Line:
    price = show_money(item.unit_price, order.currency, caller.language)
    values = {
        "discount": show_money(line.discount, order.currency, caller.language),
        "paid": show_money(line.price, order.currency, caller.language),
    }
    key = "discounted" if line.discount else "several" if item.quantity > 1 else "one"
    name = item_names([item], caller)
    sentences = [say(caller.language, f"orders.item.{key}", name=name, id=item.id, price=price, **values)]
    gist = f"item {item.id} {goods_gist([item])}: " if len(order.items) > 1 else "price "
    gist += f"{item.quantity} × {price}" if item.quantity > 1 else price
    gist += f", {values['discount']} off, paid {values['paid']}" if line.discount else ", no discount"
    if line.tax:
        tax = show_money(line.tax, order.currency, caller.language)
        sentences.append(say(caller.language, "orders.item.tax", tax=tax))
        gist += f", plus {tax} tax"
    if item.shipped is not None:
        state = "shipped" if item.shipped else "not_shipped"
        sentences.append(say(caller.language, f"orders.item.{state}"))
        gist += f", {state.replace('_', ' ')}"
    return Line(text=join_sentences(sentences, caller.language), gist=gist, topic="price")


def detail_lines(order: Order, caller: Caller) -> list[Line]:
    """Its items with their prices, the shipping, what is still owed, how it was paid, and when it was placed."""
    prices = line_prices(order)
    lines = [_item_line(order, item, prices[item.id], caller) for item in order.items[:_MOST_NAMED]]
    if left_out := len(order.items) - len(lines):
        text = say(caller.language, "orders.more_items", count=left_out)
        lines.append(Line(text=text, gist=f"{left_out} more items", topic="price"))
    if order.payment_method:
        text = say(caller.language, "orders.payment_method", method=order.payment_method)
        lines.append(Line(text=text, gist="payment method", topic="payment"))
    for key, amount in {"shipping": order.shipping, "owed": order.owed}.items():
        if amount:
            shown = show_money(amount, order.currency, caller.language)
            phrase = "all_owed" if key == "owed" and not order.total else key
            text = say(caller.language, f"orders.{phrase}", amount=shown)
            lines.append(Line(text=text, gist=f"{key} {shown}", topic="price"))
    if order.placed_at:
        day = local_day(order.placed_at, caller)
        text = say(caller.language, "orders.placed", date=show_date(day, caller.language))
        lines.append(Line(text=text, gist=f"placed {day_gist(day, caller)}", topic="placed"))
    return lines


def order_view(order: Order, caller: Caller) -> Result:
    """Its one line says which order it is."""
    status = say(caller.language, f"orders.status.{order.status}")
    shares, prices = item_shares(order), line_prices(order)
    items = [_item_data(order, item, shares[item.id], prices[item.id], caller) for item in order.items]
    cost = order.total or order.owed  # Nothing is paid yet for cash on delivery.
    data = {"order_id": order.id, "status": order.status, "total": str(cost), "currency": order.currency}
    amounts = {
        "discount": sum(line.discount for line in prices.values()),
        "tax": order.tax or sum(line.tax for line in prices.values()),
        "shipping": order.shipping,
        "owed": order.owed,
    }
    extras = {name: str(amount) for name, amount in amounts.items() if amount}
    names, total = first_item_names(order.items, caller), show_money(cost, order.currency, caller.language)
    text = say(caller.language, "orders.order", id=order.id, items=names, total=total, status=status)
    state = "not shipped" if order.status == "paid" else order.status
    gist = f"order {order.id}: {goods_gist(order.items[:_MOST_NAMED])}, {total}, {state}"
    return told(
        caller,
        [
            Line(
                text=text,
                gist=gist,
                always=True,
            )
        ],
        data=data | extras | present(items=items, placed_at=local(order.placed_at, caller)),
        card={"type": "order", **data, "status_text": status, "items": items},
        subject=f"order {order.id}",
        sources=(Source(kind="order", ref=order.id, at=caller.now),),
    )


def about(order: Order, caller: Caller, text: str = "", **fields: Any) -> Result:
    """A result about an order, that says only `text`."""
    view = order_view(order, caller)
    lines = [Line(text=text, always=True)] if text else []
    return told(caller, lines, **({"subject": view.subject, "sources": view.sources} | fields))
