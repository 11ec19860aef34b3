"""One order, from all of its rows and from what is already stored."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.order_items import Warn, as_items, item_lines, listed_goods, worth
from kefu_tools.importers.order_lines import PROGRESSION, Goods, Line
from kefu_tools.importers.parcels import check_signing, joined, parcels_by_key, with_parcels
from kefu_tools.shop.records import Item, Order, OrderStatus, Parcel, lookup_key
from kefu_tools.shop.settings import ShopSettings

_NOTHING = Decimal("0.00")
_CLOSED = ("cancelled", "refunded")


def _agreed(lines: Sequence[Line]) -> dict[str, Any]:
    """The order's fields. Rows must agree, except that separate exports may show the order at different stages."""
    fields: dict[str, Any] = {}
    sources: dict[str, Line] = {}
    for line in sorted(lines, key=lambda line: line.detail):
        for name, value in line.fields.items():
            if fields.get(name) is None:
                fields[name], sources[name] = value, line
                continue
            other_table = sources[name].table != line.table
            if value in (None, fields[name]) or name in ("id", "item_refunded", "item_summary"):
                continue
            if line.detail and (other_table or name == "status") and name != "currency":
                continue
            if other_table and name in ("status", "refunded"):
                fields[name] = max(fields[name], value, key=PROGRESSION.index if name == "status" else Decimal)
                continue
            hint = " If each row has its own item's amount, pass --map item_total=HEADER." * (name == "total")
            raise DataError(
                f"{line.place}: order {fields['id']} has {name} {value}, but {fields[name]} at {sources[name].place}."
                f"{hint}"
            )
    return fields


class OrderMerge:
    def __init__(self, lines: Sequence[Line], stored: Order | None, settings: ShopSettings, warn: Warn) -> None:
        self._lines = lines
        self._stored = stored
        self._settings = settings
        self._warn = warn
        self._place = next((line for line in lines if not line.detail), lines[0]).place
        self._said = _agreed(lines)
        self._listing = item_lines(lines)

    def order(self) -> Order:
        """A field that the files leave out keeps its stored value."""
        customer, shipping = self._customer(), self._field("shipping", _NOTHING)
        stated = self._said.get("total")
        paid = None if stated is None else max(stated - shipping, _NOTHING)
        goods = listed_goods(self._listing, paid, self._settings.policy.no_return_categories, self._warn)
        total = self._total(goods, shipping)
        status = self._status()
        refunded = self._refunded(status)
        order = Order(
            id=self._stored.id if self._stored else self._said["id"],
            customer_id=customer,
            status="refunded" if 0 < total <= refunded and status != "cancelled" else status,
            total=total,
            currency=self._field("currency", self._settings.currency),
            items=self._items(goods, max(total - shipping, _NOTHING)),
            shipping=shipping,
            refunded=refunded,
            placed_at=self._field("placed_at", None),
            signed_at=max(
                (line.signed_at for line in self._lines if line.signed_at and not self._on_parcel(line)),
                default=self._stored.signed_at if self._stored else None,
            ),
            address=self._field("address", ""),
            phone=self._field("phone", ""),
        )
        self._check(order)
        return with_parcels(order, self._parcels(order.id))

    def _field(self, name: str, default: Any) -> Any:
        value = self._said.get(name)
        return getattr(self._stored, name, default) if value is None else value

    def _error(self, cause: str) -> DataError:
        return DataError(f"{self._place}: order {self._said['id']} {cause}.")

    def _customer(self) -> str:
        customer: str | None = self._field("customer_id", None)
        if customer is None:
            raise self._error(
                "has no customer. Fill it in, or name its column with --map customer_id=HEADER. "
                "A file of items is imported with, or after, its file of orders"
            )
        if self._stored and customer != self._stored.customer_id:
            self._warn(self._place, "the order now belongs to another customer than before")
        return customer

    def _total(self, goods: Sequence[Goods], shipping: Decimal) -> Decimal:
        if self._said.get("total") is not None or (self._stored and "total" not in self._said and self._only_items()):
            total: Decimal = self._field("total", None)
            return total
        if "total" in self._said:
            raise self._error("has an empty total")
        if (listed := worth(goods)) is None:
            if self._stored:
                return self._stored.total
            raise self._error("has no total. Name the column of what was paid with --map total=HEADER")
        self._warn(self._place, "no column has the total paid, so it is the items plus shipping, less any discount")
        return max(listed + shipping - (self._said.get("discount") or _NOTHING), _NOTHING)

    def _only_items(self) -> bool:
        return all(line.detail for line in self._lines)

    def _status(self) -> OrderStatus:
        stored = self._stored.status if self._stored else None
        status: OrderStatus | None = self._said.get("status")
        if stored and self._only_items() and len({line.fields.get("status") for line in self._lines}) > 1:
            return stored
        if status is None and "status" in self._said:
            raise self._error("has an empty status")
        if status is None and stored is None:
            self._warn(self._place, "no column has the status, so the order counts as paid")
        if stored in _CLOSED and status and PROGRESSION.index(status) < PROGRESSION.index(stored):
            self._warn(self._place, f"the order stays {stored}, as an earlier import had it")
            return stored
        signed = any(line.signed_at and not line.numbers for line in self._lines)
        status = status or stored or "paid"
        return "delivered" if signed and status in ("paid", "shipped") else status

    def _refunded(self, status: OrderStatus) -> Decimal:
        by_item: Decimal = sum((line.fields.get("item_refunded") or _NOTHING for line in self._listing), _NOTHING)
        stated: Decimal = max(self._said.get("refunded") or _NOTHING, by_item)
        closed = [line for line in self._listing if line.detail and line.fields.get("status") in _CLOSED]
        if closed and not stated and status not in _CLOSED:
            self._warn(closed[0].place, "the item is closed and its order is not, so its price counts as refunded")
            stated = worth([line.goods for line in closed if line.goods]) or _NOTHING
        return max(stated, self._stored.refunded if self._stored else _NOTHING)

    def _items(self, goods: Sequence[Goods], paid: Decimal) -> tuple[Item, ...]:
        stored = self._stored.items if self._stored else ()
        summary = self._said.get("item_summary")
        if len(stored) > 1 and worth(goods) is None:
            return stored  # They came from a file that says more than this one.
        if not goods and summary and not stored:
            goods = [Goods("", summary, None, 1, None, "")]
        return as_items(goods, paid, stored) if goods else stored

    def _on_parcel(self, line: Line) -> bool:
        return any(other.numbers and other.signed_at == line.signed_at for other in self._lines)

    def _parcels(self, order_id: str) -> dict[str, Parcel]:
        parcels = stored = parcels_by_key(self._stored)
        if any(line.numbers for line in self._lines):
            # A number that no tracking was ever found for, and that the export has dropped, was a mistake.
            parcels = {key: parcel for key, parcel in stored.items() if parcel.status != "unknown"}
        for line in self._lines:
            for number in line.numbers:
                parcel = Parcel(
                    number=number,
                    order_id=order_id,
                    carrier=line.carrier,
                    status="signed" if line.signed_at else "unknown",
                    signed_at=line.signed_at,
                )
                key = lookup_key(number)
                parcels[key] = joined(parcels.get(key) or stored.get(key), parcel)
        return parcels

    def _check(self, order: Order) -> None:
        if 0 < order.total < order.shipping:
            raise self._error(f"has shipping of {order.shipping}, more than its total of {order.total}")
        for line in self._lines:
            check_signing(line.place, line.signed_at, order)
