"""An order's items, from the rows that list them."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import count

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.order_lines import CENT, Goods, Line
from kefu_tools.shop.records import Item

Warn = Callable[[str, str], None]


def worth(goods: Sequence[Goods]) -> Decimal | None:
    """What the lines add up to, if each has a price."""
    amounts = [g.amount if g.amount is not None or g.unit_price is None else g.unit_price * g.quantity for g in goods]
    return None if not goods or None in amounts else sum(filter(None, amounts), Decimal(0)).quantize(CENT)


def item_lines(lines: Sequence[Line]) -> list[Line]:
    """The rows that list items, from one table only: exports that overlap list the same ones."""
    listing = [line for line in lines if line.goods]
    priced = [line for line in listing if line.goods and worth([line.goods]) is not None]
    return [line for line in listing if line.table == (priced or listing)[-1].table]


def listed_goods(lines: Sequence[Line], paid: Decimal | None, excluded: Sequence[str], warn: Warn) -> list[Goods]:
    """`paid`, what the goods cost in all, tells a row that was pasted twice from an item that was bought twice."""
    goods = [line.goods for line in lines if line.goods]
    if len(once := list(dict.fromkeys(goods))) < len(goods):
        place = next(line.place for at, line in enumerate(lines) if line.goods in goods[:at])
        if paid is None:
            raise DataError(f"{place}: this repeats an item, and there is no total to show if it was bought twice.")
        if abs((worth(once) or 0) - paid) <= abs((worth(goods) or 0) - paid):
            warn(place, "a row that repeats an item was counted once")
            goods = once
    if not all(g.name for g in goods):
        warn(lines[0].place, "an item has no name: if a column holds it, pass --map item_name=HEADER")
    if len(goods) < 2:
        return goods
    if worth(goods) is None:
        warn(lines[0].place, "items with no prices were joined into one line, which is refunded as a whole")
        category = next((g.category for g in goods if g.category in excluded), "")
        return [Goods("", ", ".join(g.name for g in goods), None, 1, None, category)]
    if paid and all(line.goods and worth([line.goods]) == line.fields.get("total") for line in lines):
        raise DataError(f"{lines[1].place}: each row's total is its own item's. If so, pass --map item_total=HEADER.")
    return goods


def as_items(goods: Sequence[Goods], paid: Decimal, stored: Sequence[Item]) -> tuple[Item, ...]:
    """An item that is already stored keeps its id, since the ledger's refunds name it."""
    known = list(stored)
    skus = {g.sku for g in goods}
    taken = skus | {item.id for item in stored}
    free = (str(number) for number in count(1) if str(number) not in taken)
    items: list[Item] = []
    for g in goods:
        same_name = (item for item in known if item.name == g.name and item.id not in skus)
        old = next((item for item in known if item.id == g.sku), None) or next(same_name, None)
        if old:
            known.remove(old)
        sku = "" if any(item.id == g.sku for item in items) else g.sku  # Two colours may share one.
        amount = paid if g.amount is None else g.amount
        items.append(
            Item(
                id=old.id if old else sku or next(free),
                name=g.name or "-",
                unit_price=(amount / g.quantity).quantize(CENT) if g.unit_price is None else g.unit_price,
                quantity=g.quantity,
                category=g.category or (old.category if old else ""),
                name_en=old.name_en if old else "",
            )
        )
    return tuple(items)
