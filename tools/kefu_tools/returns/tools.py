"""Refunds, cancellations and new addresses. Each tool proposes, and its `commit` runs once the customer confirms."""

import hashlib
from typing import Annotated, Any, Literal

from pydantic import Field

from kefu_tools.contract.declare import OrderId, ShopTool, Span, Words, shop_tool
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.contract.results import Caller, Done, Proposal, Result
from kefu_tools.language import say, show_date, show_money
from kefu_tools.orders.access import not_found, own_order, with_live_tracking
from kefu_tools.orders.views import combine, item_names, order_view, present, refund_view
from kefu_tools.people.tools import ticket_view
from kefu_tools.shop.policy import Allowed, Refused, judge_cancellation, judge_change, judge_refund, last_day
from kefu_tools.shop.records import Order, RefundKind, lookup_key
from kefu_tools.store.ledger import order_lock
from kefu_tools.store.store import Store

ItemIds = Annotated[list[str] | None, Field(description="ids from query_order; leave out for the whole order")]


def _about(order: Order, caller: Caller, **fields: Any) -> Result:
    view = order_view(order, caller)
    return Result(**({"subject": view.subject, "sources": view.sources, "done": view.done} | fields))


def _refusal(store: Store, caller: Caller, order: Order, refused: Refused, reason: str = "") -> Result:
    language, policy = caller.language, store.settings.policy
    day = refused.last_day and show_date(refused.last_day, language)
    values = {"id": order.id, "items": item_names(order.items, caller), "date": day, **dict(policy)}
    views = [_about(order, caller, text=say(language, f"returns.refused.{refused.cause}", **values))]
    data = present(order_id=order.id, cause=refused.cause, last_day=refused.last_day and str(refused.last_day))
    quality_day = last_day(order, "quality", store.settings)
    if refused.cause in ("window_closed", "excluded") and quality_day and quality_day >= caller.now.date():
        views.append(Result(text=say(language, "returns.quality_remains", date=show_date(quality_day, language))))
    elif refused.cause == "already_refunded":
        views += [refund_view(refund, caller, store.settings) for refund in store.refunds(order.id) if refund.stands]
    elif refused.cause == "unknown_item":
        return combine(views, caller, outcome="invalid", data=data | {"item_ids": [item.id for item in order.items]})
    elif refused.needs_a_person:
        views.append(ticket_view(store, caller, f"{order.id} ({refused.cause}): {reason}"))
    result = combine(views, caller, outcome="refused", ends=views[-1].ends)
    return result.model_copy(update={"data": data | {"message": result.text}})


def _proposed(order: Order, caller: Caller, key: str, summary: str, allowed: Allowed | None = None) -> Result:
    amount = allowed.amount if allowed and allowed.amount else None
    if allowed and allowed.needs_staff:
        summary += say(caller.language, "returns.needs_staff")
    currency = order.currency if amount else None
    proposal = Proposal(
        key=key, subject=order_lock(order.id), summary=summary, order_id=order.id, amount=amount, currency=currency
    )
    data = present(order_id=order.id, state="not done: waits for the customer's confirmation", action=summary)
    return _about(order, caller, data=data, proposal=proposal)


def _refund(store: Store, caller: Caller, order: Order, kind: RefundKind, reason: str, allowed: Allowed) -> Result:
    refund = store.ledger.add_refund(order, kind, reason, allowed)
    view = refund_view(refund, caller, store.settings)
    if not allowed.needs_staff:
        return view
    ticket = ticket_view(store, caller, reason, refund.id)
    return combine([view, ticket], caller, data=view.data | ticket.data, ends=ticket.ends)


def _confirmed_order(store: Store, caller: Caller, proposal: Proposal) -> Order:
    if (order := own_order(store, caller, proposal.order_id or "")) is None:
        raise UnavailableError(f"Order {proposal.order_id} vanished while it was being changed.")
    return order


def _as_confirmed(verdict: Allowed | Refused, proposal: Proposal) -> Allowed:
    # A live order system can change even inside kefu's transaction.
    if not isinstance(verdict, Allowed) or verdict.amount != (proposal.amount or 0):
        raise UnavailableError(f"Order {proposal.order_id} changed while it was being refunded.")
    return verdict


def _refund_tool(store: Store) -> ShopTool:
    def judge(caller: Caller, order: Order, kind: RefundKind, item_ids: list[str] | None) -> Allowed | Refused:
        order, fresh = with_live_tracking(store, order)
        if not fresh and order.signed_at is None:
            raise UnavailableError("The carrier cannot say whether the parcel was signed for.")
        return judge_refund(order, store.refunds(order.id), kind, item_ids, store.settings, caller.now)

    def commit(caller: Caller, proposal: Proposal) -> Result:
        order, args = _confirmed_order(store, caller, proposal), proposal.args
        allowed = _as_confirmed(judge(caller, order, args["kind"], args.get("item_ids")), proposal)
        return _refund(store, caller, order, args["kind"], args["reason"], allowed)

    @shop_tool(commit=commit)
    def apply_refund(
        caller: Caller,
        order_id: OrderId,
        kind: Literal["no_reason", "quality"],
        reason: Words,
        item_ids: ItemIds = None,
    ) -> Result:
        """Return goods for a refund: quality if they are faulty, else no_reason. It checks the policy itself."""
        if not (order := own_order(store, caller, order_id)):
            return not_found(caller, order_id)
        if isinstance(verdict := judge(caller, order, kind, item_ids), Refused):
            return _refusal(store, caller, order, verdict, reason)
        # A refund that failed at the bank may be asked for again, so failures are part of the key.
        failures = sum(not refund.stands for refund in store.refunds(order.id))
        key = f"refund:{lookup_key(order.id)}:{','.join(sorted(item.id for item in verdict.items))}:{failures}"
        values = {"items": item_names(verdict.items, caller), "amount": show_money(verdict.amount, order.currency)}
        return _proposed(order, caller, key, say(caller.language, f"returns.{kind}", id=order.id, **values), verdict)

    return apply_refund


def _cancel_tool(store: Store) -> ShopTool:
    def commit(caller: Caller, proposal: Proposal) -> Result:
        order = _confirmed_order(store, caller, proposal)
        allowed = _as_confirmed(judge_cancellation(order, store.refunds(order.id), store.settings), proposal)
        store.ledger.change(order, "status", "cancelled")
        cancelled = order.model_copy(update={"status": "cancelled"})
        views = [_about(cancelled, caller, text=say(caller.language, "returns.cancelled", id=order.id))]
        if allowed.amount:
            views.append(_refund(store, caller, order, "cancellation", "", allowed))
        data = {"order_id": order.id, "order_status": "cancelled"} | views[-1].data
        return combine(views, caller, data=data, ends=views[-1].ends)

    @shop_tool(commit=commit)
    def cancel_order(caller: Caller, order_id: OrderId) -> Result:
        """Cancel an order that has not shipped, and refund it."""
        if not (order := own_order(store, caller, order_id)):
            return not_found(caller, order_id)
        if isinstance(verdict := judge_cancellation(order, store.refunds(order.id), store.settings), Refused):
            return _refusal(store, caller, order, verdict)
        parts = [say(caller.language, "returns.cancel", id=order.id, items=item_names(order.items, caller))]
        if verdict.amount:
            parts.append(say(caller.language, "returns.and_refund", amount=show_money(verdict.amount, order.currency)))
        return _proposed(order, caller, f"cancel:{lookup_key(order.id)}", "".join(parts), verdict)

    return cancel_order


def _address_tool(store: Store) -> ShopTool:
    def commit(caller: Caller, proposal: Proposal) -> Result:
        order, address = _confirmed_order(store, caller, proposal), proposal.args["address"].strip()
        store.ledger.change(order, "address", address)
        text = say(caller.language, "returns.address_changed", id=order.id, address=address)
        done = (Done(action="address_changed", subject=order.id),)
        return _about(order, caller, data={"order_id": order.id, "address": address}, text=text, done=done)

    @shop_tool(commit=commit)
    def change_address(caller: Caller, order_id: OrderId, address: Span) -> Result:
        """Send an order that has not shipped to a new address."""
        if not (order := own_order(store, caller, order_id)):
            return not_found(caller, order_id)
        if refused := judge_change(order):
            return _refusal(store, caller, order, refused)
        if address == order.address:
            text = say(caller.language, "returns.same_address", id=order.id, address=address)
            return _about(order, caller, outcome="refused", text=text)
        # Moving back to an earlier address is a new action, so the number of moves is part of the key.
        moves, digest = len(store.ledger.changes(order.id)), hashlib.sha256(address.encode()).hexdigest()[:16]
        summary = say(caller.language, "returns.address", id=order.id, address=address)
        return _proposed(order, caller, f"address:{lookup_key(order.id)}:{moves}:{digest}", summary)

    return change_address


def write_tools(store: Store) -> list[ShopTool]:
    return [_refund_tool(store), _cancel_tool(store), _address_tool(store)]
