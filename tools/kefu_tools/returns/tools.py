"""Returns and cancellations. Each tool proposes, and its `commit` runs once the customer confirms."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from pydantic import Field

from kefu_tools.contract.declare import Advanced, OrderId, ShopTool, Words, shop_tool
from kefu_tools.contract.results import Caller, Proposal, Result
from kefu_tools.language import say, show_money
from kefu_tools.orders.access import not_found, own_account
from kefu_tools.orders.views import about, combine, in_full, item_names
from kefu_tools.people.tools import ticket_view
from kefu_tools.returns.proposals import (
    changed_meanwhile,
    checked_arguments,
    confirmed_account,
    for_a_return,
    proposed,
    refusal,
)
from kefu_tools.returns.views import refund_view, return_terms
from kefu_tools.shop.account import Account
from kefu_tools.shop.policy import has_shipped, judge_cancellation, judge_refund, return_deadline
from kefu_tools.shop.records import Exchange, Order, RefundKind, ReturnKind, lookup_key
from kefu_tools.shop.shares import ZERO
from kefu_tools.shop.verdicts import Allowed, Refused
from kefu_tools.store.store import Store
from kefu_tools.writeback.changes import asked_in_turn, change_view, finish_change

ItemIds = Annotated[list[str] | None, Field(description="ids from query_order; leave out for the whole order")]
Quantities = Annotated[
    dict[str, Annotated[int, Field(ge=1)]] | None, Field(description="item id: units, for part of a line")
]
RefundTo = Annotated[
    str | None,
    Field(max_length=100, description="only if they ask for the money to go elsewhere than it came from; staff decide"),
    Advanced,
]


def _units_key(account: Account, allowed: Allowed, kind: RefundKind) -> str:
    """Names the units, so that a line's next unit is a new action. So is one asked for again after it fell through.

    A faulty unit and an unwanted one of the same line may be confirmed together, so neither counts the other.
    """
    other_kind = {"quality": "no_reason", "no_reason": "quality"}.get(kind)
    earlier = [account.units_of(refund) for refund in account.standing if refund.kind != other_kind]
    names, in_part = [], False
    for name, count in sorted(allowed.units.items()):
        if count == account.lines[name].quantity:
            names.append(name)
        else:
            names.append(f"{name}*{count}+{sum(units.get(name, 0) for units in earlier)}")
            in_part = True
    fell_through = len(account.refunds) - len(account.standing)
    key = f"{lookup_key(account.order.id)}:{','.join(names)}:{fell_through}"
    return f"{key}:{kind}" if in_part and other_kind else key


def _conditions(caller: Caller, allowed: Allowed, refund_to: str | None) -> list[str]:
    """The clauses of a summary that say what is still for staff to decide."""
    clauses = [say(caller.language, "returns.needs_staff")] if allowed.needs_staff else []
    if refund_to and allowed.amount:
        clauses.append(say(caller.language, "returns.asking_for_route", route=refund_to))
    return clauses


def _proposed(account: Account, caller: Caller, key: str, parts: list[str], allowed: Allowed) -> Result:
    least = allowed.amount - allowed.shipping if allowed.shipping else None
    return proposed(account.current, caller, key, "".join(parts), allowed.amount, least)


def _as_confirmed(verdict: Allowed | Refused, proposal: Proposal) -> Allowed:
    if isinstance(verdict, Refused) or (proposal.amount or 0) not in (
        verdict.amount,
        verdict.amount - verdict.shipping,
    ):
        raise changed_meanwhile(proposal)
    return verdict


def _refund(
    store: Store, caller: Caller, proposal: Proposal, order: Order, kind: RefundKind, reason: str, allowed: Allowed
) -> Result:
    # Another line of the same confirmation may have made this one the last. It was shown without the shipping.
    if unshown := allowed.amount - (proposal.amount or 0):
        allowed = replace(allowed, amount=allowed.amount - unshown, shipping=ZERO)
    deadline = return_deadline(store.settings, caller.now) if allowed.awaits_goods else None
    refund_to = str(proposal.args.get("refund_to") or "").strip()
    refund = store.ledger.add_refund(
        order, kind, reason, allowed, thread=caller.thread, return_by=deadline, refund_to=refund_to
    )
    views = [refund_view(refund, caller, store.settings)]
    if unshown:
        amount = show_money(unshown, order.currency, caller.language)
        views.append(Result(text=say(caller.language, "returns.shipping_remains", id=order.id, amount=amount)))
    if allowed.needs_staff:
        views.append(ticket_view(store, caller, reason, refund.id, order_id=order.id, cause=allowed.staff_cause))
    return in_full(combine(views, caller, data=views[0].data | views[-1].data, ends=views[-1].ends))


def _return_summary(account: Account, caller: Caller, kind: ReturnKind, allowed: Allowed) -> list[str]:
    """The amount and, where the policy takes something off, how it is made up."""
    order, goods = account.order, allowed.amount + allowed.fee - allowed.shipping
    amounts = {"amount": allowed.amount, "goods": goods, "shipping": allowed.shipping, "fee": allowed.fee}
    values = {name: show_money(amount, order.currency, caller.language) for name, amount in amounts.items()}
    unrefunded_shipping = bool(order.shipping) and not allowed.shipping and account.are_the_last(allowed.units)
    parts: dict[str, object] = {
        kind if goods else "shipping_alone": True,
        "sum": allowed.fee,
        "plus_shipping": allowed.fee and allowed.shipping,
        "less_fee": allowed.fee,
        "no_shipping": unrefunded_shipping,
        "after_goods": allowed.awaits_goods,
    }
    names = item_names(allowed.items, caller)
    return [say(caller.language, f"returns.{key}", id=order.id, items=names, **values) for key in parts if parts[key]]


def refund_tool(store: Store) -> ShopTool:
    def judge(
        caller: Caller, account: Account, kind: ReturnKind, item_ids: ItemIds, quantities: Quantities
    ) -> Allowed | Refused:
        return judge_refund(for_a_return(store, account), kind, store.settings, caller.now, item_ids, quantities)

    def commit(caller: Caller, proposal: Proposal) -> Result:
        account, args = confirmed_account(store, caller, proposal), checked_arguments(apply_refund, proposal)
        if account.cancelled:
            return _cancel(store, caller, account, None, proposal)
        allowed = _as_confirmed(judge(caller, account, args["kind"], args["item_ids"], args["quantities"]), proposal)
        return _refund(store, caller, proposal, account.order, args["kind"], args["reason"], allowed)

    @shop_tool(commit=commit)
    def apply_refund(
        caller: Caller,
        order_id: OrderId,
        kind: ReturnKind,
        reason: Words,
        item_ids: ItemIds = None,
        quantities: Quantities = None,
        refund_to: RefundTo = None,
    ) -> Result:
        """Return goods for a refund: quality if they are faulty, else no_reason. It checks the policy itself."""
        if not (account := own_account(store, caller, order_id)):
            return not_found(caller, order_id)
        if isinstance(verdict := judge(caller, account, kind, item_ids, quantities), Refused):
            if verdict.cause == "cancelled":
                return _cancellation(store, caller, account, None, refund_to)  # Its money may still be due.
            return refusal(store, caller, account, verdict, reason)
        summary = _return_summary(account, caller, kind, verdict) + _conditions(caller, verdict, refund_to)
        if verdict.units:
            summary.append(return_terms(kind, caller, store.settings, awaits_goods=verdict.awaits_goods))
        return _proposed(account, caller, f"refund:{_units_key(account, verdict, kind)}", summary, verdict)

    return apply_refund


def _ended_exchanges(account: Account, item_ids: list[str] | None) -> list[Exchange]:
    return [] if item_ids else [one for one in account.exchanges if one.is_open and not one.after_delivery]


def _cancellation(
    store: Store, caller: Caller, account: Account, item_ids: list[str] | None, refund_to: str | None
) -> Result:
    if asked := store.ledger.writes.waiting(account.order.id, "cancel"):
        return change_view(store, caller, account.order, asked).model_copy(update={"outcome": "refused"})
    if isinstance(verdict := judge_cancellation(account, store.settings, item_ids), Refused):
        return refusal(store, caller, account, verdict)
    order, language = account.order, caller.language
    values = {"id": order.id, "amount": show_money(verdict.amount, order.currency, language)}
    whole = account.are_the_last(verdict.units) and not has_shipped(order)
    names = item_names(verdict.items or order.items, caller)
    action = "refund_cancelled" if account.cancelled else "cancel" if whole else "cancel_items"
    parts = [say(language, f"returns.{action}", items=names, **values)]
    if verdict.amount and not account.cancelled:
        parts.append(say(language, "returns.and_refund", **values))
    parts += [say(language, "returns.ends_exchange", id=one.id) for one in _ended_exchanges(account, item_ids)]
    earlier = sum(one.kind == "cancellation" for one in account.refunds)
    earlier += sum(change.field == "status" for change in store.ledger.changes(order.id))
    key = f"cancel:{lookup_key(order.id)}" + (f":{earlier}" if earlier else "")
    if item_ids:
        key = f"cancel:{_units_key(account, verdict, 'cancellation')}"
    return _proposed(account, caller, key, parts + _conditions(caller, verdict, refund_to), verdict)


def _cancel(store: Store, caller: Caller, account: Account, item_ids: list[str] | None, proposal: Proposal) -> Result:
    order, allowed = account.order, _as_confirmed(judge_cancellation(account, store.settings, item_ids), proposal)
    for exchange in _ended_exchanges(account, item_ids):
        store.ledger.set_exchange_status(exchange.id, "withdrawn", actor=f"customer:{caller.customer}")
    if allowed.amount:
        refunded = _refund(store, caller, proposal, order, "cancellation", "", allowed)
    else:
        store.ledger.request_change(order, "cancel", "", caller)
        refunded = Result()
    if asked := store.ledger.writes.waiting(order.id, "cancel"):
        return asked_in_turn(store, caller, order, asked)
    now = store.account(order.id)
    if now.cancelled:
        key = "returns.cancelled"
    elif allowed.needs_staff:
        key = "returns.cancel_waits"
    else:
        # A shop's system takes lines off an order only with their refund.
        key = "writeback.items_asked" if "cancel" in store.ledger.writes.kinds else "returns.items_cancelled"
    text = say(caller.language, key, id=order.id, items=item_names(allowed.items, caller))
    data = {"order_id": order.id, "order_status": now.current.status} | refunded.data
    return combine([about(now.current, caller, text), refunded], caller, data=data, ends=refunded.ends)


def cancel_tool(store: Store) -> ShopTool:
    def commit(caller: Caller, proposal: Proposal) -> Result:
        item_ids = checked_arguments(cancel_order, proposal)["item_ids"]
        return _cancel(store, caller, confirmed_account(store, caller, proposal), item_ids, proposal)

    @shop_tool(commit=commit, finish=partial(finish_change, store))
    def cancel_order(caller: Caller, order_id: OrderId, item_ids: ItemIds = None, refund_to: RefundTo = None) -> Result:
        """Cancel an order or items that have not shipped, and refund them."""
        if not (account := own_account(store, caller, order_id)):
            return not_found(caller, order_id)
        return _cancellation(store, caller, account, item_ids, refund_to)

    return cancel_order
