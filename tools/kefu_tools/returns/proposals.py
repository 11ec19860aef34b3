"""What the writes on an order share: refusing, proposing, and finding the order again to commit."""

from decimal import Decimal
from typing import Any, cast

from pydantic import BaseModel

from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.contract.results import Caller, Proposal, Result
from kefu_tools.language import say, show_date
from kefu_tools.orders.access import as_of_today, own_account
from kefu_tools.orders.views import about, combine, in_full, item_names, present
from kefu_tools.people.tools import ticket_view
from kefu_tools.returns.views import refund_view
from kefu_tools.shop.account import Account
from kefu_tools.shop.policy import last_day
from kefu_tools.shop.records import Order
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.shop.verdicts import Refused
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import order_lock


def refusal_text(order: Order, refused: Refused, caller: Caller, settings: ShopSettings) -> str:
    day = refused.last_day and show_date(refused.last_day, caller.language)
    values = {"id": order.id, "items": item_names(refused.items or order.items, caller), "date": day}
    return say(caller.language, f"returns.refused.{refused.cause}", **values, **dict(settings.policy))


def _claim(store: Store, caller: Caller, order: Order, refused: Refused, reason: str) -> Result:
    """Open the claim's ticket, unless it has one in any thread, and say when to expect a person."""
    units = {item.id: item.quantity for item in refused.items}
    reason = f"{order.id}: {reason}".removesuffix(": ")
    return ticket_view(store, caller, reason, order_id=order.id, cause=refused.cause, units=units)


def refusal(store: Store, caller: Caller, account: Account, refused: Refused, reason: str = "") -> Result:
    """Says why, and what is still possible. Where a person must decide, it opens a ticket."""
    language, order = caller.language, account.current
    views = [about(order, caller, refusal_text(order, refused, caller, store.settings))]
    data = present(order_id=order.id, cause=refused.cause, last_day=refused.last_day and str(refused.last_day))
    quality_day = last_day(order, "quality", store.settings)
    if refused.cause in ("window_closed", "excluded") and quality_day and quality_day >= caller.now.date():
        views.append(Result(text=say(language, "returns.quality_remains", date=show_date(quality_day, language))))
    elif refused.cause == "already_refunded":
        views += [refund_view(refund, caller, store.settings) for refund in account.standing]
    elif refused.cause in ("unknown_item", "too_many"):
        data |= {"item_ids": [item.id for item in order.items], "units_left": account.left}
        return combine(views, caller, outcome="invalid", data=data)
    elif refused.needs_a_person:
        views.append(_claim(store, caller, order, refused, reason))
    result = in_full(combine(views, caller, outcome="refused", ends=views[-1].ends))
    return result.model_copy(update={"data": data | {"message": result.text}})


def proposed(
    order: Order, caller: Caller, key: str, summary: str, amount: Decimal | None = None, least: Decimal | None = None
) -> Result:
    proposal = Proposal(
        key=key,
        subject=order_lock(order.id),
        summary=summary,
        order_id=order.id,
        amount=amount or None,
        least=least or None,
        currency=order.currency if amount else None,
    )
    data = present(order_id=order.id, state="not done: waits for the customer's confirmation", action=summary)
    return about(order, caller, data=data, proposal=proposal)


def question(order: Order, caller: Caller, text: str, choices: tuple[str, ...] = ()) -> Result:
    """What was given will not do, and only the customer can mend that."""
    data = {"order_id": order.id, "message": text}
    return about(order, caller, text, outcome="invalid", data=data, ends="needs_input", choices=choices)


def for_a_return(store: Store, account: Account) -> Account:
    """A window runs from the signature, so nothing is decided while the carrier cannot say whether there is one."""
    account, fresh = as_of_today(store, account)
    if not fresh and account.order.signed_at is None:
        raise UnavailableError("The carrier cannot say whether the parcel was signed for.")
    return account


def confirmed_account(store: Store, caller: Caller, proposal: Proposal) -> Account:
    if (account := own_account(store, caller, proposal.order_id or "")) is None:
        raise UnavailableError(f"Order {proposal.order_id} vanished while it was being changed.")
    if proposal.currency not in (None, account.order.currency):
        raise changed_meanwhile(proposal)
    return account


def checked_arguments(tool: ShopTool, proposal: Proposal) -> dict[str, Any]:
    """A proposal keeps its arguments as the model wrote them. These are as the tool read them."""
    return dict(cast(type[BaseModel], tool.args_schema).model_validate(proposal.args))


def changed_meanwhile(proposal: Proposal) -> UnavailableError:
    """A live order system can change even inside kefu's transaction."""
    return UnavailableError(f"Order {proposal.order_id} changed while {proposal.tool} was being committed.")
