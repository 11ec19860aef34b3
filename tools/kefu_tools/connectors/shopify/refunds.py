"""Paying a refund through Shopify, and finding it again by kefu's id."""

import re
import uuid
from decimal import Decimal

from kefu_tools.connectors.shopify import lines, queries
from kefu_tools.connectors.shopify.api import AdminApi, Node, messages, money, number_of
from kefu_tools.connectors.shopify.orders import find_order
from kefu_tools.connectors.shopify.shipments import is_being_packed
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.shop.account import Account
from kefu_tools.shop.protocol import CannotRefundError, OutcomeUnknownError, Payout, ShopRefusedError
from kefu_tools.shop.records import Order, Refund

# A refund's errors have no code, so only their words show that an earlier request is still running.
_STILL_RUNNING = re.compile(r"idempoten|in progress|being processed", re.IGNORECASE)


def find_payout(api: AdminApi, refund: Refund) -> Payout | None:
    if not (order := find_order(api, refund.order_id)):
        raise OutcomeUnknownError(f"Shopify does not show order {refund.order_id}, so its refunds cannot be read.")
    found = next((one for one in order["refunds"] if lines.kefu_id(one) == refund.id), None)
    return _payout(found, refund) if found else None


def _payout(found: Node, refund: Refund) -> Payout:
    """Shopify keeps a refund whose payment failed, so only its transactions say that money has moved."""
    statuses = {one["status"] for one in found["transactions"]}
    paid = lines.paid_back(found)
    if refund.amount and not paid:
        raise CannotRefundError(f"Shopify has refund {number_of(found)}, but the payment gateway did not pay it.")
    if paid != refund.amount or not statuses <= {"SUCCESS", "PENDING"}:
        raise OutcomeUnknownError(
            f"Shopify's refund {number_of(found)} may have paid {paid} of {refund.amount} {refund.currency}."
            f" Its transactions are: {', '.join(sorted(statuses)).lower()}."
        )
    return Payout(id=number_of(found), pending="PENDING" in statuses)


def pay(api: AdminApi, order: Node, record: Order, refund: Refund) -> Payout:
    """`order` is Shopify's, and `record` the same as kefu reads it."""
    if refund.currency != record.currency:
        raise ShopRefusedError(f"The order is in {record.currency}, and the refund in {refund.currency}.")
    if lines.has_chargeback(order):
        raise CannotRefundError("The payment is disputed with the customer's bank, which may return it too.")
    units = {} if refund.kind == "exchange" else dict(Account(record).units_of(refund))
    request: Node = {
        "orderId": order["id"],
        "currency": refund.currency,
        "note": lines.mark(refund.id),
        "notify": True,
        "refundLineItems": _refund_lines(api, order, units, refund.cancels_goods),
        "transactions": _transactions(api, order, refund.amount),
    }
    if _includes_shipping(record, refund, units):
        request["shipping"] = {"fullRefund": True}
    key = uuid.uuid5(uuid.NAMESPACE_URL, f"{order['id']}/{refund.id}")
    result = api.mutate(queries.CREATE_REFUND, input=request, key=str(key))
    if created := result["refund"]:
        return _payout(created | {"transactions": created["transactions"]["nodes"]}, refund)
    return _after_errors(api, refund, messages(result["userErrors"]))


def _after_errors(api: AdminApi, refund: Refund, cause: str) -> Payout:
    """A refusal is believed only once the order shows that nothing was paid."""
    try:
        payout = find_payout(api, refund)
    except UnavailableError as error:
        raise OutcomeUnknownError(f"Shopify said: {cause}. Then the order could not be read: {error}") from error
    if payout:
        return payout
    if not cause or _STILL_RUNNING.search(cause):
        raise OutcomeUnknownError(f"Shopify may still be working on this refund. {cause}")
    raise CannotRefundError(f"Shopify refused the refund: {cause}")


def _includes_shipping(record: Order, refund: Refund, units: dict[str, int]) -> bool:
    """It changes no amount, only what Shopify's reports put the money down to."""
    if not record.shipping or not (units or refund.cancels_goods):
        return False
    return refund.amount + refund.fee - Account(record).worth(units) >= record.shipping


def _refund_lines(api: AdminApi, order: Node, units: dict[str, int], cancels_goods: bool) -> list[Node]:
    """Only goods that never left go back into stock. Cancelling a whole order has already put them there."""
    ids = lines.item_ids(order)
    by_item = {ids[line["id"]]: line for line in order["lineItems"]}
    restock = cancels_goods and not order["cancelledAt"]
    entries = []
    for item_id, count in units.items():
        if not (line := by_item.get(item_id)):
            raise ShopRefusedError(f"The order at Shopify has no line {item_id}.")
        if order["cancelledAt"]:
            count = min(count, line["refundableQuantity"])
        elif count > line["refundableQuantity"]:
            raise ShopRefusedError(f"Shopify has only {line['refundableQuantity']} of {item_id} left to refund.")
        elif restock and (count > line["unfulfilledQuantity"] or is_being_packed(order)):
            raise ShopRefusedError(f"{item_id} has shipped, or is being packed.")
        if count:
            entries.append({"lineItemId": line["id"], "quantity": count, "restockType": "NO_RESTOCK"})
    return _restocked(api, order, entries) if restock and entries else entries


def _restocked(api: AdminApi, order: Node, entries: list[Node]) -> list[Node]:
    """The same lines, each going back to where Shopify holds it for the order."""
    asked = [entry | {"restockType": "CANCEL"} for entry in entries]
    suggestion = api.query(queries.RESTOCK_LOCATIONS, id=order["id"], lines=asked)["order"]["suggestedRefund"]
    placed = []
    for entry in entries:
        parts = [one for one in suggestion["refundLineItems"] if one["lineItem"]["id"] == entry["lineItemId"]]
        if all(one["location"] for one in parts) and sum(one["quantity"] for one in parts) == entry["quantity"]:
            placed += [
                entry | {"restockType": "CANCEL", "quantity": one["quantity"], "locationId": one["location"]["id"]}
                for one in parts
            ]
        else:
            placed.append(entry)
    return placed


def _transactions(api: AdminApi, order: Node, amount: Decimal) -> list[Node]:
    """The amount, spread over what is left of the order's payments. Gift cards come first, so none becomes cash."""
    history = api.query(queries.PAYMENTS, id=order["id"])["order"]["transactions"]
    payments = [one for one in history if one["kind"] in ("SALE", "CAPTURE") and one["status"] == "SUCCESS"]
    # For cash or a bank transfer, Shopify would record a refund that nobody has paid.
    by_hand = [one for one in payments if one["manualPaymentGateway"] or one["gateway"] in (None, "manual", "cash")]
    transactions, due = [], amount
    for payment in sorted(payments, key=lambda one: one["gateway"] != "gift_card"):
        if payment not in by_hand and (part := min(due, _left_of(payment, history))) > 0:
            route = {"orderId": order["id"], "parentId": payment["id"], "gateway": payment["gateway"]}
            transactions.append(route | {"kind": "REFUND", "amount": f"{part:f}"})
            due -= part
    if due and by_hand:
        raise CannotRefundError(f"It was paid by {by_hand[0]['gateway'] or 'hand'}, which Shopify cannot pay back.")
    if due:
        raise CannotRefundError(f"Only {amount - due} is left of the order's payments.")
    return transactions


def _left_of(payment: Node, history: list[Node]) -> Decimal:
    left = money(payment["amountSet"])
    for one in history:
        is_its_refund = one["kind"] == "REFUND" and (one["parentTransaction"] or {}).get("id") == payment["id"]
        if is_its_refund and one["status"] not in lines.FAILED:
            left -= money(one["amountSet"])
    return left
