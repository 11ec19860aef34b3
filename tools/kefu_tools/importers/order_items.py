"""An order's items, from the rows that list them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import count, groupby
from operator import itemgetter
from typing import Any

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.order_amounts import CENT, NOTHING, unit_price
from kefu_tools.importers.order_lines import CLOSED, PROGRESSION, Goods, Line, Warn
from kefu_tools.importers.values import parse_money
from kefu_tools.shop.records import Item

# What shows a row to be a stored line, surest first.
_SAME_LINE = (
    ("id", "name"),
    ("id", "sku"),
    ("sku", "name", "price"),
    ("sku", "name"),
    ("sku",),
    ("name", "price"),
    ("name",),
    ("id",),
)


def _cost(g: Goods) -> Decimal | None:
    return g.amount if g.amount is not None or g.unit_price is None else g.unit_price * g.quantity - g.discount


def worth(goods: Sequence[Goods]) -> Decimal | None:
    """What the lines add up to, if each has a price."""
    costs = [_cost(g) for g in goods]
    if not goods or None in costs:
        return None
    return (sum(filter(None, costs), NOTHING) + sum(g.tax for g in goods)).quantize(CENT)


def _news(g: Goods) -> tuple[bool, Decimal, int, int]:
    """Greater for a later state of one line."""
    return g.after_sales == "refunded", g.refunded, g.refunded_units, PROGRESSION.index(g.stage or "unpaid")


def item_lines(lines: Sequence[Line]) -> list[Line]:
    """The rows that list items. Exports that overlap list the same ones, so only the latest of them counts."""
    listing = [line for line in lines if line.goods]
    if all(line.whole and line.goods[0].line_id for line in listing):
        latest = {line.goods[0].line_id: line for line in listing}
        for line in listing:
            if _news(line.goods[0]) > _news(latest[line.goods[0].line_id].goods[0]):
                latest[line.goods[0].line_id] = line
        return list(latest.values())

    def rank(rows: list[Line]) -> tuple[Any, ...]:
        goods = [g for line in rows for g in line.goods]
        return worth(goods) is not None, *map(sum, zip(*map(_news, goods), strict=True))

    tables = [list(rows) for _, rows in groupby(listing, lambda line: line.table)]
    return max(tables[::-1], key=rank)


def is_continuation(line: Line) -> bool:
    """Whether the row leaves the order's own cells to an earlier one, as Shopify's do."""
    return "total" in line.fields and line.fields["total"] is None


def _check_discounts(lines: Sequence[Line], goods: Sequence[Goods], paid: Decimal | None) -> None:
    """A discount that is not read does no harm only if it is the whole order's, and already taken off its total."""
    if all(g.amount is not None for g in goods):
        return
    for header, place in {header: line.place for line in reversed(lines) for header in line.discounts}.items():
        cells = [line.discounts.get(header) for line in lines if header in line.discounts or not is_continuation(line)]
        adds_up = False
        with suppress(ValueError):
            adds_up = len(cells) > 1 and (worth(goods) or 0) - parse_money(cells[0] or "") * len(cells) == paid
        if paid is None or len(set(cells)) > 1 or adds_up:
            raise DataError(
                f'{place}: the column "{header}" may be a line\'s own discount. If so, pass --map "item_discount='
                f'{header}". If it is the order\'s, pass --map "discount={header}", or --ignore "{header}".'
            )


def listed_goods(
    lines: Sequence[Line], paid: Decimal | None, discount: Decimal, excludes: Callable[[str], bool], warn: Warn
) -> list[Goods]:
    """`paid`, what the goods cost after `discount`, tells a row that was pasted twice from an item bought twice."""
    goods = [g for line in lines for g in line.goods]
    if len(once := list(dict.fromkeys(goods))) < len(goods):
        repeats = Counter(goods)
        place = next(line.place for line in reversed(lines) if any(repeats[g] > 1 for g in line.goods))
        if paid is None and not all(g.line_id for g in goods):
            raise DataError(f"{place}: this repeats an item, and there is no total to show if it was bought twice.")
        listed = (paid or 0) + max(discount - sum(g.discount for g in once), NOTHING)
        if paid is None or abs((worth(once) or 0) - listed) <= abs((worth(goods) or 0) - listed):
            warn(place, "a row that repeats an item was counted once")
            goods = once
    if not all(g.name for g in goods):
        warn(lines[0].place, "an item has no name: if a column holds it, pass --map item_name=HEADER")
    _check_discounts(lines, goods, paid)
    if len(goods) < 2:
        return goods
    if goods[0].after_sales not in (None, "none") and any(map(is_continuation, lines)):
        # A state on the first row alone may be the whole order's.
        goods = [g._replace(after_sales=g.after_sales or "open") for g in goods]
    if worth(goods) is None:
        warn(lines[0].place, "items with no prices were joined into one line, which is refunded as a whole")
        category = next((g.category for g in goods if excludes(g.category)), "")
        states = {"refunded" if g.stage in CLOSED or g.refunded else g.after_sales or "none" for g in goods}
        after_sales = states.pop() if len(states) == 1 else "open"
        return [Goods(", ".join(g.name for g in goods), category=category, after_sales=after_sales)]
    if paid and len(lines) > 1 and all(worth(line.goods) == line.fields.get("total") for line in lines):
        raise DataError(f"{lines[1].place}: each row's total is its own item's. If so, pass --map item_total=HEADER.")
    names = Counter(g.name for g in goods)
    return [g._replace(name=f"{g.name} {g.variant}".strip()) if names[g.name] > 1 else g for g in goods]


def _is_other(g: Goods, item: Item) -> bool:
    has_sku = bool(item.sku) or not item.id.isdecimal()
    return bool(g.sku) and has_sku and g.sku != (item.sku or item.id)


def matched(goods: Sequence[Goods], stored: Sequence[Item], complete: bool) -> dict[int, Item]:
    """The stored item that each of the goods is, by position. The ledger names its id, so it must keep it.

    If the file is `complete`, an item that is missing from it may be there under a new name.
    """
    new = {
        at: {"id": g.line_id, "sku": g.sku, "name": g.name, "price": (g.unit_price, g.quantity)}
        for at, g in enumerate(goods)
    }
    old = {
        at: {"id": item.id, "sku": item.sku or item.id, "name": item.name, "price": (item.unit_price, item.quantity)}
        for at, item in enumerate(stored)
    }
    found: dict[int, Item] = {}
    for names in (*_SAME_LINE, *[("price",)] * complete):
        key, waiting = itemgetter(*names), defaultdict(list)
        for at in reversed(old):
            waiting[key(old[at])].append(at)
        for at in list(new):
            same = waiting[key(new[at])]
            if same and not (names == ("price",) and _is_other(goods[at], stored[same[-1]])):
                found[at] = stored[same[-1]]
                del new[at], old[same.pop()]
    if complete and len(new) == len(old):
        # By position, unless the SKUs show it to be other goods. They must not inherit the old line's refund.
        found |= {
            at: stored[before] for at, before in zip(new, old, strict=True) if not _is_other(goods[at], stored[before])
        }
    return found


def _item(g: Goods, item_id: str, old: Item | None, paid: Decimal) -> Item:
    cost = _cost(g)
    cost = paid if cost is None else cost
    price = unit_price(cost + g.discount, g.quantity) if g.unit_price is None else g.unit_price
    difference = (price * g.quantity - cost).quantize(CENT)
    gone = g.stage in CLOSED or (g.after_sales == "refunded" and (not g.refunded or g.refunded >= cost))
    refunded, units = max(g.refunded, old.refunded if old else 0), g.quantity if gone else g.refunded_units
    unclear = g.after_sales == "open" or (g.after_sales == "partly_refunded" and not refunded)
    return Item(
        id=item_id,
        name=g.name or "-",
        unit_price=price,
        quantity=g.quantity,
        category=g.category or (old.category if old else ""),
        name_en=g.name_en or (old.name_en if old else ""),
        sku="" if g.sku == item_id else g.sku or (old.sku if old else ""),
        discount=max(difference, NOTHING),
        tax=g.tax + max(-difference, NOTHING),
        shipped=old.shipped if old else None,
        refunded=refunded,
        refunded_units=min(max(units, old.refunded_units if old else 0), g.quantity),
        disputed=unclear if g.after_sales or not old else old.disputed,
        variant=g.variant or (old.variant if old else ""),
    )


def as_items(goods: Sequence[Goods], paid: Decimal, stored: Sequence[Item], known: dict[int, Item]) -> list[Item]:
    """A new line's id is its SKU, unless it has none or shares it. `paid` is the price of a line that states none."""
    taken = {item.id for item in stored}
    reserved = taken | {name for g in goods for name in (g.sku, g.line_id)}
    numbers = (str(number) for number in count(1) if str(number) not in reserved)
    items = []
    for at, g in enumerate(goods):
        own = next((name for name in (g.sku, g.line_id) if name and name not in taken), None)
        item_id = known[at].id if at in known else own or next(numbers)
        taken.add(item_id)
        items.append(_item(g, item_id, known.get(at), paid))
    return items
