"""An order's lines, and what Shopify's refunds have taken off them.

Shopify also writes a refund, with lines and no transaction, when staff edit an order or cancel it. No money has moved
then, so those units do not count as refunded.
"""

import re
from collections import Counter, defaultdict
from decimal import Decimal

from kefu_tools.connectors.shopify.api import Node, money, number_of
from kefu_tools.connectors.shopify.shipments import sent_units
from kefu_tools.shop.records import Item, MarkedRefund
from kefu_tools.shop.shares import ZERO, first_units, split

_MARK = re.compile(r"kefu refund (\S+)")
FAILED = ("FAILURE", "ERROR")


def mark(refund_id: str) -> str:
    """The note by which kefu knows its own refund."""
    return f"kefu refund {refund_id}"


def kefu_id(refund: Node) -> str | None:
    found = _MARK.fullmatch(refund["note"] or "")
    return found[1] if found else None


def paid_back(refund: Node) -> Decimal:
    """All that has left or may yet leave. Shopify's own total omits what is pending."""
    live = (one for one in refund["transactions"] if one["kind"] == "REFUND" and one["status"] not in FAILED)
    return sum((money(one["amountSet"]) for one in live), ZERO)


def has_chargeback(order: Node) -> bool:
    return any(dispute["status"] != "WON" for dispute in order["disputes"])


def tax_on_top(order: Node, line: Node) -> Decimal:
    """Of a line of goods or of shipping."""
    return ZERO if order["taxesIncluded"] else sum((money(tax["priceSet"]) for tax in line["taxLines"]), ZERO)


def item_ids(order: Node) -> dict[str, str]:
    """kefu's id for each line, by Shopify's. As in an import, it is the SKU, unless an earlier line has that."""
    ids: dict[str, str] = {}
    for line in sorted(order["lineItems"], key=lambda line: int(number_of(line))):
        sku = (line["sku"] or "").strip()
        ids[line["id"]] = sku if sku and sku not in ids.values() else number_of(line)
    return ids


def removed_units(order: Node) -> Counter[str]:
    """The units that an edit took off, by Shopify's id for the line. A cancelled order keeps all of its goods."""
    units: Counter[str] = Counter()
    for refund in order["refunds"]:
        if not (order["cancelledAt"] or refund["transactions"] or kefu_id(refund)):
            for line in refund["refundLineItems"]:
                units[line["lineItem"]["id"]] += line["quantity"]
    return units


def refunds_paid(order: Node) -> list[MarkedRefund]:
    """Each refund that pays something. One that is not kefu's has an empty id."""
    ids = item_ids(order)
    return [_refund(order, refund, ids) for refund in order["refunds"] if _is_payment(refund)]


def _is_payment(refund: Node) -> bool:
    is_kefus_for_free_goods = bool(kefu_id(refund)) and not refund["transactions"]
    return paid_back(refund) > 0 or is_kefus_for_free_goods


def _refund(order: Node, refund: Node, ids: dict[str, str]) -> MarkedRefund:
    units: Counter[str] = Counter()
    amounts: dict[str, Decimal] = defaultdict(Decimal)
    for line in refund["refundLineItems"]:
        item_id = ids[line["lineItem"]["id"]]
        units[item_id] += line["quantity"]
        amounts[item_id] += money(line["subtotalSet"]) + (0 if order["taxesIncluded"] else money(line["totalTaxSet"]))
    amount = paid_back(refund)
    if sum(amounts.values()) > amount:  # The shop kept a fee.
        parts = split(amount, list(amounts.values()), order["presentmentCurrencyCode"])
        amounts = dict(zip(amounts, parts, strict=True))
    is_settled = all(one["status"] in ("SUCCESS", "PENDING") for one in refund["transactions"])
    return MarkedRefund(id=(is_settled and kefu_id(refund)) or "", amount=amount, units=units, amounts=amounts)


def items(order: Node) -> tuple[Item, ...]:
    ids, removed, sent, refunds = item_ids(order), removed_units(order), sent_units(order), refunds_paid(order)
    lines = [line for line in order["lineItems"] if line["quantity"] > removed[line["id"]]]
    titles = Counter(line["title"] for line in lines)
    has_open_return = order["returnStatus"] in ("RETURN_REQUESTED", "IN_PROGRESS", "INSPECTION_COMPLETE")
    is_partly_sent = bool(sent) and any(line["requiresShipping"] and not sent[line["id"]] for line in lines)

    def item(line: Node) -> Item:
        item_id, quantity = ids[line["id"]], line["quantity"] - removed[line["id"]]
        discount = sum((money(one["allocatedAmountSet"]) for one in line["discountAllocations"]), ZERO)
        # kefu has one state for a whole line, so a person must see to one of which only some units have left.
        is_split = 0 < sent[line["id"]] < quantity and line["unfulfilledQuantity"] > 0
        return Item(
            id=item_id,
            sku="" if line["sku"] == item_id else line["sku"] or "",
            name=line["title"] if titles[line["title"]] == 1 else line["name"],
            variant=line["variantTitle"] or "",
            category="digital" if line["isGiftCard"] else (line["product"] or {}).get("productType", ""),
            unit_price=money(line["originalUnitPriceSet"]),
            quantity=quantity,
            discount=first_units(discount, quantity, line["quantity"], order["presentmentCurrencyCode"]),
            tax=first_units(tax_on_top(order, line), quantity, line["quantity"], order["presentmentCurrencyCode"]),
            shipped=sent[line["id"]] > 0 if is_partly_sent and line["requiresShipping"] else None,
            refunded=sum((refund.amounts.get(item_id, ZERO) for refund in refunds), ZERO),
            refunded_units=min(sum(refund.units.get(item_id, 0) for refund in refunds), quantity),
            disputed=has_open_return or has_chargeback(order) or is_split,
        )

    return tuple(map(item, lines))
