"""The money in one row of an order export."""

import re
from decimal import Decimal

from kefu_tools.contract.errors import DataError
from kefu_tools.importers import values
from kefu_tools.importers.cells import copied_from
from kefu_tools.importers.layouts import Layout, Vocabulary
from kefu_tools.importers.rows import Row
from kefu_tools.importers.staging import Options
from kefu_tools.shop.settings import ShopSettings

CENT = Decimal("0.01")
NOTHING = Decimal("0.00")

# Money that goes to the customer is written with a minus sign or without. A list of it has a line for each entry.
_TO_THE_CUSTOMER = ("refunded", "item_refunded", "discount", "item_discount", "shipping_discount")
_MINUS = re.compile(r"^('?[^\d(]*)[-−]|^\((.*)\)$")
_SIGNED_FIELDS = (
    "total",
    "amount_paid",
    "shipping",
    "discount",
    "refunded",
    "unit_price",
    "item_subtotal",
    "item_total",
)


def _currency(cell: str) -> tuple[str, ...]:
    if not (codes := values.currencies(cell)):
        raise ValueError("is not a currency: use a code such as CNY")
    return codes


def unit_price(amount: Decimal, quantity: int) -> Decimal:
    """In cents where that is exact, and otherwise closely enough to give the amount back."""
    cents = (amount / quantity).quantize(CENT)
    return cents if cents * quantity == amount else (amount / quantity).quantize(Decimal("1e-6"))


class Amounts:
    def __init__(self, layout: Layout, after_sales: Vocabulary, settings: ShopSettings, options: Options) -> None:
        self._layout = layout
        self._after_sales = after_sales
        given = options.get("currency")
        if given and len(values.currencies(given)) != 1:
            raise DataError(f"{given} is not a currency: use a code such as CNY.")
        self.usual_currency = values.currencies(given)[0] if given else layout.currency
        self._likeliest = self.usual_currency or settings.currency
        mapping = options.get("mapping") or {}
        self._total_is_named = "total" in mapping and "amount_paid" not in mapping

    def _pieces(self, row: Row, field: str) -> list[Row]:
        """The row once for each amount in the field's cell, less any sign that the field has anyway."""
        if not (cell := row.parse(field, lambda text: text)):
            return []
        if field not in _TO_THE_CUSTOMER:
            return [row]
        if self._after_sales.get(cell) == "none" and cell != "0":
            return []
        pattern = self._layout.pattern(row.column(field))
        if not (texts := re.findall(pattern, cell) if pattern else cell.split("\n")):
            raise row.error("has no amount that can be read", field)
        unsigned = [type(cell)(_MINUS.sub(r"\1\2", text)) for text in texts]
        return [row] if unsigned == [cell] else [row.holding(field, text) for text in unsigned]

    def read(self, row: Row, field: str) -> Decimal | None:
        if not row.has(field):
            return None
        if field == "owed" and _MINUS.match(row.text(field)):
            return NOTHING  # The shop owes the customer, who has then paid the whole total.
        pieces = (piece for part in row.parts(field) for piece in self._pieces(part, field))
        amounts = [amount for piece in pieces if (amount := piece.money(field)) is not None]
        if any(amount != amount.quantize(CENT) for amount in amounts) and field not in ("item_tax", "shipping_tax"):
            raise row.error("has more than two decimals", field)
        return sum(amounts, NOTHING).quantize(CENT) if amounts else None

    def currency(self, row: Row) -> str | None:
        """The row's own. `usual_currency` is for rows with none: the one that was given, or else the platform's."""
        possible, source = row.parse("currency", _currency) or (), "currency"
        for name in filter(row.has, _SIGNED_FIELDS):
            for signed in filter(None, (piece.currencies(name) for piece in self._pieces(row, name))):
                if possible and set(possible).isdisjoint(signed):
                    raise row.error(f"is not in {possible[0]}, as {row.column(source)} is", name)
                possible, source = tuple(code for code in possible or signed if code in signed), name
        if len(possible) > 1 and self._likeliest not in possible:
            raise row.error(f"may be in {' or '.join(possible[:2])}: pass --currency, or add a column for it", source)
        return self._likeliest if len(possible) > 1 else next(iter(possible), None)

    def total(self, row: Row, status: str | None, refunded: Decimal | None, owed: Decimal | None) -> Decimal | None:
        """What was paid, and anything still owed. What the buyer paid comes before what the order was listed at."""
        if (listed := self.read(row, "total")) is not None:
            listed += self.read(row, "paid_from_balance") or 0
        paid = None if self._total_is_named else self.read(row, "amount_paid")
        if paid is None or (status == "unpaid" and listed is not None):
            return listed
        if refunded and (paid + refunded == listed or paid < refunded):
            paid += refunded  # The column shows what is left after the refund.
        return paid + (owed or 0)

    def tax(self, row: Row, field: str, currency: str | None) -> Decimal:
        """The part that comes on top of the price."""
        on_top = not self._layout.tax_on_top or (currency or self._likeliest) in self._layout.tax_on_top
        return (on_top and self.read(row, field)) or NOTHING

    def shipping(self, row: Row, field: str, currency: str | None) -> Decimal | None:
        if (price := self.read(row, field)) is None:
            return None
        if field == "item_shipping" and copied_from(row.cell(field)) == "above":
            return NOTHING  # The lines' shipping is added up, and the first of the merged rows has it.
        discount = self.read(row, "shipping_discount") or 0
        return max(price + self.tax(row, "shipping_tax", currency) - discount, NOTHING)

    def of_line(self, row: Row, quantity: int) -> tuple[Decimal | None, Decimal | None, Decimal]:
        """The price of a unit, what the whole line cost if that is stated, and its own discount."""
        subtotal = self.read(row, "item_subtotal")
        price = row.money("unit_price") if subtotal is None else unit_price(subtotal, quantity)
        if price is not None and price == price.quantize(CENT):
            price = price.quantize(CENT)
        amount, discount = self.read(row, "item_total"), self.read(row, "item_discount") or NOTHING
        if price is not None and discount > (price * quantity).quantize(CENT):
            raise row.error("is more than the line's price", "item_discount")
        return price, amount, discount
