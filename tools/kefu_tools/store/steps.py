"""Which steps a refund or an exchange may take, and what is checked before one."""

from collections.abc import Mapping

from kefu_tools.contract.errors import ConflictError
from kefu_tools.language import show_money
from kefu_tools.shop.account import Account, has_shipped
from kefu_tools.shop.records import Entry, ExchangeStatus, Refund, RefundStatus
from kefu_tools.store.books import book_of

NEXT_FOR_A_REFUND: dict[str, tuple[RefundStatus, ...]] = {
    "awaiting_approval": ("awaiting_return", "submitted", "rejected", "withdrawn", "replaced"),
    "awaiting_return": ("submitted", "rejected", "withdrawn", "replaced"),
    "held": ("submitted", "paid", "rejected", "failed", "replaced", "voided"),
    "submitted": ("approved", "paid", "rejected", "failed", "withdrawn", "voided"),
    "approved": ("paid", "rejected", "failed", "voided"),
}
NEXT_FOR_AN_EXCHANGE: dict[str, tuple[ExchangeStatus, ...]] = {
    "awaiting_return": ("submitted", "rejected", "withdrawn"),
    "held": ("submitted", "completed", "rejected", "withdrawn"),
    "submitted": ("completed", "rejected", "withdrawn"),
}


def check_step(entry: Entry, status: str, steps: Mapping[str, tuple[str, ...]]) -> None:
    if status not in steps.get(entry.status, ()):
        raise ConflictError(f"{book_of(entry).title()} {entry.id} is {entry.status}, and cannot become {status}.")


def check_refund(account: Account, refund: Refund) -> None:
    if not account.covers(refund):
        left = show_money(account.without(refund).balance, refund.currency)
        raise ConflictError(
            f"The shop's records of order {refund.order_id} have changed since refund {refund.id} was asked for, "
            f"and it could now be paid twice: {left} is left. Reject it, or grant what is still due."
        )
    lines = [account.lines.get(name) for name in refund.item_ids] or [None]
    shipped = any(has_shipped(account.order, line) for line in lines)
    if refund.kind == "cancellation" and refund.status != "held" and shipped:
        raise ConflictError(f"Order {refund.order_id} has shipped, so it can no longer be cancelled. Reject this.")


def check_release(account: Account, refund: Refund) -> None:
    """Staff have looked into the doubt, so only what is certain stops them. An edited order's total proves nothing."""
    if not account.was_edited:
        check_refund(account, refund.model_copy(update={"shop_figures": account.shop_figures}))


def has_goods_back(entry: Entry) -> bool:
    """Whether the customer has parted with its goods: they are in the post, or marked received."""
    return bool(entry.tracking_number) or (entry.return_by is not None and entry.status != "awaiting_return")
