"""What one row of an order export says."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, NamedTuple

from kefu_tools.contract.errors import DataError
from kefu_tools.importers import values
from kefu_tools.importers.cells import copied_from
from kefu_tools.importers.contacts import CONTACT_FIELDS, read_contacts
from kefu_tools.importers.layouts import Layout, Vocabulary, order_layouts, teach
from kefu_tools.importers.left_out import LeftOut
from kefu_tools.importers.order_amounts import NOTHING, Amounts
from kefu_tools.importers.order_details import read_dispatch, read_payment_method, read_variant
from kefu_tools.importers.parcels import BAD_LINK, Label, read_links, read_parcels
from kefu_tools.importers.rows import Row
from kefu_tools.importers.staging import Options
from kefu_tools.shop.settings import ShopSettings

Warn = Callable[[str, str], None]

PROGRESSION = ("unknown", "unpaid", "paid", "partly_shipped", "shipped", "delivered", "cancelled", "refunded")
SENT = ("partly_shipped", "shipped", "delivered")
CLOSED = ("cancelled", "refunded")

_STATUS_FIELDS = ("status", "payment_status", "fulfillment_status", "shipped_at")
_TOTALS = ("amount_paid", "total")
_AMOUNT_FIELDS = ("owed", "refunded", "net_subtotal", "tax")
_ITEM_FIELDS = ("item_name", "item_id", "unit_price", "item_total", "item_subtotal")
_PRICE_FIELDS = ("unit_price", "item_subtotal", "item_total")
_ENTRY_KEYS = {
    "name": "item_name",
    "sku": "item_id",
    "quantity": "quantity",
    "sub_total": "item_subtotal",
    "total": "item_total",
    "tax": "item_tax",
}


class Goods(NamedTuple):
    """One line of an order. `amount` is what all its units cost, after `discount`. `stage` is one of PROGRESSION."""

    name: str
    sku: str = ""
    line_id: str = ""
    name_en: str = ""
    variant: str = ""
    category: str = ""
    quantity: int = 1
    unit_price: Decimal | None = None
    amount: Decimal | None = None
    discount: Decimal = NOTHING
    tax: Decimal = NOTHING
    shipping: Decimal | None = None
    stage: str | None = None
    refunded: Decimal = NOTHING
    refunded_units: int = 0
    after_sales: str | None = None


class Line(NamedTuple):
    """`fields` has the order's fields that the row fills, and None for those whose cell is empty.

    detail: it is from a table of items, which names no customer.
    whole: the amounts of the order's lines are all that was paid for it.
    discounts: by header, those that may be the order's or the line's.
    """

    table: str
    number: int
    detail: bool
    whole: bool
    fields: dict[str, Any]
    goods: tuple[Goods, ...]
    discounts: dict[str, str]
    parcels: tuple[Label, ...]
    signed_at: datetime | None
    shipped_at: datetime | None
    payment_method: str

    @property
    def place(self) -> str:
        return f"{self.table} {self.number}"


def _utc(moment: datetime | None) -> datetime | None:
    return moment.astimezone(UTC) if moment else None  # As it is stored, and far quicker to set aside on disk.


def _entries(row: Row) -> Iterator[Row]:
    """The row once for each line that it holds. A cell such as `name:Mug|quantity:2` is given columns of its own."""
    for entry in row.entries():
        if entry.text("item_name") or not entry.text("item_entry"):
            yield entry
            continue
        pairs = dict(re.findall(r"(?:^|\|)(\w+):([^|]*)", entry.text("item_entry")))
        if "name" not in pairs:
            raise entry.error("is not an item such as name:Mug|quantity:2|total:40.00", "item_entry")
        keys, header = [key for key in _ENTRY_KEYS if key in pairs], entry.header
        names = [f"{entry.column('item_entry')} {key}" for key in keys]
        positions = {_ENTRY_KEYS[key]: at for at, key in enumerate(keys)}
        yield Row(replace(header, names=names, positions=positions, several={}), row.number, [pairs[k] for k in keys])


class LineReader:
    """Reads the rows of one layout."""

    def __init__(self, layout: Layout, settings: ShopSettings, options: Options, warn: Warn) -> None:
        def words(*kinds: str) -> Vocabulary:
            return Vocabulary(*(one.words.get(kind, {}) for kind in kinds for one in (order_layouts()[0], layout)))

        self._layout = layout
        self._warn = warn
        self._zone = layout.zone or settings.time_zone
        self._statuses, self._item_statuses = words("status"), words("status", "item_status")
        self._after_sales = words("after_sales")
        teach(options.get("statuses") or {}, self._statuses, self._item_statuses, self._after_sales)
        own_categories = {category: list[str]() for category in settings.policy.no_return_categories}
        self._categories = Vocabulary(order_layouts()[0].words["category"], own_categories)
        self._payment_methods = Vocabulary(order_layouts()[0].words["payment_method"])
        self._amounts = Amounts(layout, self._after_sales, settings, options)
        self._left_out = LeftOut(layout, self._after_sales, options.get("ignore", ()))

    def __call__(self, row: Row) -> Line:
        if not row.id("order_id").strip("#"):
            raise row.error("has no order number: every row needs one. Only a workbook keeps merged cells", "order_id")
        amounts, discounts = self._amounts, self._left_out.check(row)
        fields: dict[str, Any] = {name: amounts.read(row, name) for name in _AMOUNT_FIELDS if row.has(name)}
        lists_goods = any(row.has(name) for name in _ITEM_FIELDS)
        sub_order = row.has("sub_order_id") and lists_goods
        detail = lists_goods and not any(map(row.has, ("customer_id", *CONTACT_FIELDS)))
        currency = amounts.currency(row)
        status, is_unpaid = self._status(row, fields)
        total = amounts.total(row, "unpaid" if is_unpaid else status, fields.get("refunded"), fields.get("owed"))
        if total and 0 < (adjusted := amounts.read(row, "adjusted_total") or NOTHING) < total:
            fields["refunded"] = total - adjusted
        if is_unpaid and status in SENT:
            fields["on_delivery"] = True
        elif is_unpaid and status not in CLOSED:
            status = "unpaid"
        after_sales = row.parse("after_sales", self._after_sales.parse)
        goods = tuple(one for entry in _entries(row) if (one := self._goods(entry, status, currency, sub_order)))
        if goods and (sub_order or detail):
            # These rows have their own line's status, under the header that an order's would have.
            goods = tuple(g._replace(stage=status if status == "unpaid" else g.stage or status) for g in goods)
        elif any(map(row.has, _STATUS_FIELDS)):
            fields["status"] = status
        if goods and sub_order:
            if total is None and status not in ("unpaid", *CLOSED) and (blank := next(filter(row.has, _TOTALS), None)):
                raise row.error("has no amount", blank)
            for name in (*_TOTALS, "refunded"):
                if copied_from(row.cell(name)) == "above" and copied_from(row.cell("sub_order_id")) != "above":
                    raise row.error("is one figure merged over several sub-orders: give each its own", name)
            amount = goods[0].amount if total is None else max(total - (goods[0].shipping or 0), NOTHING)
            goods = (goods[0]._replace(amount=amount, refunded=fields.pop("refunded", None) or goods[0].refunded),)
        elif any(map(row.has, _TOTALS)):
            fields["total"] = total
        if len(goods) == 1:
            goods = (goods[0]._replace(after_sales=after_sales or goods[0].after_sales),)
        elif after_sales:
            fields["after_sales"] = after_sales
        if row.has("shipping"):
            fields["shipping"] = amounts.shipping(row, "shipping", currency)
        if row.has("discount") and not sub_order:
            fields["discount"] = amounts.read(row, "discount")
            discounts |= {row.column("discount"): row.text("discount")} if fields["discount"] and total else {}
        fields |= {name: None for name in self._layout.first_row_only if detail and fields.get(name) == 0}
        said = read_contacts(row) | {
            "id": row.id("order_id"),
            "platform_id": row.parse("platform_id", str.strip),
            "currency": currency,
            "usual_currency": amounts.usual_currency,
            "placed_at": _utc(row.moment("placed_at", self._zone)),
            "item_summary": row.parse("item_summary", str),
            "may_be_guest": any(map(row.has, CONTACT_FIELDS)) or bool(self._layout.signs and row.has("customer_id")),
        }
        fields |= {name: value for name, value in said.items() if value}
        whole = self._layout.adds_up or (sub_order and total is not None)
        return Line(
            table=row.header.place,
            number=row.number,
            detail=detail,
            whole=whole,
            fields=fields,
            goods=goods,
            discounts=discounts,
            parcels=self._parcels(row),
            signed_at=_utc(row.moment("signed_at", self._zone)),
            shipped_at=self._dispatch(row),
            payment_method=read_payment_method(row),
        )

    def _parcels(self, row: Row) -> tuple[Label, ...]:
        links, has_bad_link = read_links(row)
        if has_bad_link:
            self._warn(row.place, BAD_LINK)
        return read_parcels(row, self._layout, links)

    def _dispatch(self, row: Row) -> datetime | None:
        try:
            return read_dispatch(row, self._zone)
        except DataError:
            self._warn(row.place, "a dispatch time was left out, as it is no date or needs --dates")
            return None

    def _status(self, row: Row, fields: dict[str, Any]) -> tuple[str | None, bool]:
        """How far the order has come, and apart from that, whether it is unpaid."""
        said = {
            name: row.parse(name, self._statuses.parse) for name in ("status", "payment_status", "fulfillment_status")
        }
        for name, word in said.items():
            if word == "partly_refunded":
                if fields.get("refunded") is None and not row.has("item_refunded"):
                    raise row.error("needs the amount that was refunded: add a column for it, named refunded", name)
                said[name] = "paid"
            elif word == "partly_paid":
                said[name] = "paid" if fields.get("owed") or row.money("amount_paid") else "unpaid"
        if row.moment("cancelled_at", self._zone) and "refunded" not in said.values():
            return "cancelled", False
        if row.has("payment_status") and not (said["payment_status"] or said["status"]):
            return None, False  # Having shipped does not show that it was paid for.
        if row.parse("shipped_at", str):
            said["shipped_at"] = None if "partly_shipped" in said.values() else "shipped"
        elif row.has("shipped_at") and (self._layout.all_paid or not row.has("status")):
            said["shipped_at"] = None if "unpaid" in said.values() else "paid"
        furthest = max(filter(None, said.values()), key=PROGRESSION.index, default=None)
        # A platform calls an order that is to be paid on delivery `processing`, like one that is paid for.
        on_delivery = self._payment_methods.get(row.text("payment_method")) and not said["payment_status"]
        if on_delivery and furthest in ("paid", "partly_shipped", "shipped") and not row.has("owed"):
            return furthest, True
        shows_shipping = any(
            map(row.has, ("status", "fulfillment_status", "shipped_at", "item_status", "tracking_number"))
        )
        if furthest == "paid" and not shows_shipping:
            return "unknown", False
        return furthest, "unpaid" in (said["payment_status"], said["status"])

    def _goods(self, row: Row, status: str | None, currency: str | None, sub_order: bool) -> Goods | None:
        if not any(row.text(name) for name in _ITEM_FIELDS):
            return None
        quantity = row.count("quantity") if row.has("quantity") else 1
        if quantity == 0 and self._layout.signs:
            return None  # Platforms keep the row of a line that was taken off its order.
        if not quantity:
            raise row.error("must be 1 or more", "quantity")
        word = row.parse("item_status", self._item_statuses.parse)
        stage, after_sales = (None, "partly_refunded") if word == "partly_refunded" else (word, None)
        price, amount, discount = self._amounts.of_line(row, quantity)
        if price is None and amount is None and (blank := next(filter(row.has, _PRICE_FIELDS), None)):
            if not (self._layout.adds_up and {status, stage} & {"unpaid", "cancelled"}):
                raise row.error("has no amount", blank)
            price = amount = NOTHING  # Amazon prices a line only once it is charged.
        sku, category = row.id("item_id"), row.text("category")
        return Goods(
            name=re.sub(r"\s*[\n\t]\s*", " ", row.text("item_name") or row.text("item_summary") or sku),
            sku=sku,
            line_id=row.id("sub_order_id" if sub_order else "line_id"),
            name_en=row.text("item_name_en"),
            variant=read_variant(row),
            category=category and (self._categories.get(category) or category),
            quantity=quantity,
            unit_price=price,
            amount=amount,
            discount=discount,
            tax=self._amounts.tax(row, "item_tax", currency),
            shipping=self._amounts.shipping(row, "item_shipping", currency),
            stage="paid" if stage == "partly_paid" else stage,
            refunded=self._amounts.read(row, "item_refunded") or NOTHING,
            refunded_units=min(row.parse("item_refunded_units", _units) or 0, quantity),
            after_sales=after_sales,
        )


def _units(cell: str) -> int:
    return values.parse_count(cell.lstrip("-"))
