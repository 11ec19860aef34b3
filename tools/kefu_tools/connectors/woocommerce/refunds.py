"""WooCommerce's refunds: which are kefu's, and how one is laid out over an order's lines and taxes."""

import re
from collections.abc import Sequence
from decimal import Decimal

from kefu_tools.connectors.woocommerce.api import Json
from kefu_tools.shop.records import MarkedRefund, Refund
from kefu_tools.shop.shares import ZERO, first_units, split

_KEFUS_ID = re.compile(r"\bRF\d[0-9A-Z]{9}\b")
_LINE_KINDS = ("line_items", "shipping_lines", "fee_lines")


def money(amount: object) -> Decimal:
    return Decimal(str(amount or 0))


def reason_for(refund: Refund) -> str:
    """The id goes in the reason, which WooCommerce stores before it asks the gateway. Meta data is stored after."""
    return f"Sent by kefu: {refund.id}"


def kefus_id(refund: Json) -> str | None:
    """Staff who refund by hand may put it in the reason too."""
    found = _KEFUS_ID.search(refund["reason"] or "")
    return found[0] if found else None


def _line_of(part: Json) -> str:
    return next((str(entry["value"]) for entry in part["meta_data"] if entry["key"] == "_refunded_item_id"), "")


def by_line(refunds: Sequence[Json], line_id: int) -> list[Json]:
    """The refunds' parts for one line of the order. Their quantities and amounts are negative."""
    parts = (part for refund in refunds for kind in _LINE_KINDS for part in refund.get(kind, ()))
    return [part for part in parts if _line_of(part) == str(line_id)]


def marked_refunds(refunds: Sequence[Json]) -> tuple[MarkedRefund, ...]:
    marked = []
    for refund in refunds:
        if refund_id := kefus_id(refund):
            parts = {_line_of(part): part for part in refund["line_items"]}
            units = {line: -int(part["quantity"]) for line, part in parts.items()}
            amounts = {line: -money(part["total"]) - money(part["total_tax"]) for line, part in parts.items()}
            marked.append(MarkedRefund(id=refund_id, amount=money(refund["amount"]), units=units, amounts=amounts))
    return tuple(marked)


def refund_request(refund: Refund, order: Json, earlier: Sequence[Json]) -> Json:
    """The lines add up to the amount, unless it is for more than goods and shipping, or is goodwill."""
    lines = [line for line in order["line_items"] if str(line["id"]) in refund.item_ids]
    units = [refund.quantities.get(str(line["id"]), int(line["quantity"])) for line in lines]
    amounts = [_price(line, count, earlier, refund.currency) for line, count in zip(lines, units, strict=True)]
    if sum(amounts) > refund.amount:
        amounts = split(refund.amount, amounts, refund.currency)
    parts = [
        _part(line, amount, earlier, refund.currency) | {"quantity": count}
        for line, amount, count in zip(lines, amounts, units, strict=True)
    ]

    rest = refund.amount - sum(amounts)
    is_goodwill = refund.kind in ("granted", "exchange") and not lines
    for charge in () if is_goodwill else (*order["shipping_lines"], *order["fee_lines"]):
        amount = min(rest, sum(_left(charge, earlier).values(), ZERO))
        if amount > 0:
            parts.append(_part(charge, amount, earlier, refund.currency))
            rest -= amount
    return {
        "amount": str(refund.amount),
        "reason": reason_for(refund),
        "line_items": parts,
        "api_refund": True,
        # Cancelling a whole order has put its stock back already, and returned goods may be faulty.
        "api_restock": refund.cancels_goods and order["status"] != "cancelled",
    }


def _left(line: Json, earlier: Sequence[Json]) -> dict[int | None, Decimal]:
    """What has not been refunded of each of a line's taxes and, under None, of its own amount."""
    left: dict[int | None, Decimal] = {}
    for record in (line, *by_line(earlier, line["id"])):
        for key, amount in ((None, record["total"]), *((tax["id"], tax["total"]) for tax in record["taxes"])):
            left[key] = left.get(key, ZERO) + money(amount)
    return {key: max(amount, ZERO) for key, amount in left.items()}


def _price(line: Json, units: int, earlier: Sequence[Json], currency: str) -> Decimal:
    """Of the line's next units, with tax, rounded as the ledger rounds it."""
    whole, quantity = money(line["total"]) + money(line["total_tax"]), int(line["quantity"])
    gone = sum(-int(part["quantity"]) for part in by_line(earlier, line["id"]))
    return first_units(whole, gone + units, quantity, currency) - first_units(whole, gone, quantity, currency)


def _part(line: Json, amount: Decimal, earlier: Sequence[Json], currency: str) -> Json:
    """The amount split as what is left of the line is, so that its last refund leaves no cent of tax."""
    left = _left(line, earlier)
    if not any(left.values()):
        return {"id": line["id"], "refund_total": float(amount)}
    shares = dict(zip(left, split(amount, list(left.values()), currency), strict=True))
    taxes = [{"id": rate, "refund_total": float(share)} for rate, share in shares.items() if rate is not None]
    return {"id": line["id"], "refund_total": float(shares[None]), "refund_tax": taxes}
