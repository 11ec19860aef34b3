"""What a customer does about a return or an exchange once it is asked for: send the goods, or think better of it."""

from kefu_tools.contract.declare import OrderId, ShopTool, shop_tool
from kefu_tools.contract.results import Caller, Proposal, Result
from kefu_tools.exchanges.views import exchange_view
from kefu_tools.language import say, show_list, show_money
from kefu_tools.orders.access import not_found, own_account
from kefu_tools.orders.views import about, combine, in_full
from kefu_tools.returns.proposals import (
    changed_meanwhile,
    checked_arguments,
    confirmed_account,
    proposed,
    question,
    refusal,
)
from kefu_tools.returns.views import refund_view
from kefu_tools.shop.account import Account
from kefu_tools.shop.records import Entry, Exchange, Refund, lookup_key
from kefu_tools.shop.verdicts import Refused
from kefu_tools.store.books import book_of
from kefu_tools.store.store import Store

_NOT_ACTED_ON = ("awaiting_approval", "awaiting_return", "held", "submitted")


def entry_view(store: Store, caller: Caller, entry: Entry) -> Result:
    if isinstance(entry, Refund):
        return refund_view(entry, caller, store.settings)
    return exchange_view(entry, store.account(entry.order_id).order, caller, store.settings)


def _receipt(store: Store, caller: Caller, entries: list[Entry]) -> Result:
    views = [entry_view(store, caller, entry) for entry in entries]
    return in_full(
        combine(views, caller, data=views[0].data if len(views) == 1 else {"entries": [v.data for v in views]})
    )


def _returning(account: Account) -> list[Entry]:
    """Those whose goods the shop does not have yet. A number goes to those that lack one, or else corrects the last."""
    entries: list[Entry] = [refund for refund in account.refunds if refund.kind in ("no_reason", "quality")]
    entries += [exchange for exchange in account.exchanges if exchange.after_delivery]
    underway = ("held", "submitted", "approved", "paid")
    return [one for one in entries if one.status == "awaiting_return" or (one.status in underway and not one.return_by)]


def _unnumbered(account: Account) -> list[Entry]:
    entries = sorted(_returning(account), key=lambda entry: entry.created_at)
    last = [entry for entry in entries if entry.tracking_number == entries[-1].tracking_number]
    return [entry for entry in entries if not entry.tracking_number] or last


def report_tool(store: Store) -> ShopTool:
    def commit(caller: Caller, proposal: Proposal) -> Result:
        account = confirmed_account(store, caller, proposal)
        number = lookup_key(checked_arguments(report_return, proposal)["tracking_number"])
        change = {"tracking_number": number, "updated_at": caller.now}
        entries = [entry.model_copy(update=change) for entry in _unnumbered(account)]
        for entry in entries:
            store.ledger.restore(entry)
            store.ledger.announce(f"{book_of(entry)}.goods_sent", entry.model_dump(mode="json"))
        return _receipt(store, caller, entries)

    @shop_tool(commit=commit)
    def report_return(caller: Caller, order_id: OrderId, tracking_number: OrderId) -> Result:
        """Record the tracking number of goods that the customer has sent back."""
        if not (account := own_account(store, caller, order_id)):
            return not_found(caller, order_id)
        order, number, language = account.current, lookup_key(tracking_number), caller.language
        if not (entries := _unnumbered(account)):
            return about(order, caller, say(language, "returns.nothing_to_report", id=order.id), outcome="refused")
        # The order's own numbers and the entries' are in view too, and a small model may copy one.
        taken = {
            lookup_key(known) for known in (order.id, *(one.id for one in entries), *(p.number for p in order.parcels))
        }
        if number in taken or not (number.replace("-", "").isalnum() and any(map(str.isdigit, number))):
            return question(order, caller, say(language, "returns.which_number", id=order.id))
        if all(entry.tracking_number == number for entry in entries):
            return about(order, caller, say(language, "returns.already_reported", id=order.id), outcome="refused")
        before = ",".join(f"{entry.id}={entry.tracking_number}" for entry in entries)
        return proposed(
            order, caller, f"report:{before}:{number}", say(language, "returns.report", id=order.id, number=number)
        )

    return report_return


def _open_entries(account: Account) -> list[Entry]:
    entries: list[Entry] = [one for one in account.refunds if one.kind not in ("granted", "exchange")]
    return [entry for entry in (*entries, *account.exchanges) if entry.status in _NOT_ACTED_ON]


def _can_withdraw(store: Store, entry: Entry) -> bool:
    """Not once goods are on their way back, an order is cancelled, or the shop may be paying or shipping."""
    if entry.tracking_number or store.ledger.has_reached_shop(entry):
        return False
    if entry.status != "submitted":
        return True
    if isinstance(entry, Exchange):
        return not entry.return_by and store.tickets.get(entry.ticket_id).status == "open"
    return entry.kind != "cancellation" and not entry.approved_at


def withdraw_tool(store: Store) -> ShopTool:
    def commit(caller: Caller, proposal: Proposal) -> Result:
        account, actor = confirmed_account(store, caller, proposal), f"customer:{caller.customer}"
        withdrawn: list[Entry] = []
        for entry in _open_entries(account):
            if entry.id not in proposal.key:
                continue
            if entry.status == "submitted" and store.ledger.has_reached_shop(entry):
                raise changed_meanwhile(proposal)
            if isinstance(entry, Refund):
                withdrawn.append(store.ledger.set_status(entry.id, "withdrawn", actor=actor, thread=caller.thread))
            else:
                withdrawn.append(store.ledger.set_exchange_status(entry.id, "withdrawn", actor=actor))
        return _receipt(store, caller, withdrawn)

    def name(caller: Caller, entry: Entry) -> str:
        amount = show_money(entry.amount, entry.currency, caller.language) if isinstance(entry, Refund) else ""
        return say(caller.language, f"returns.withdraw_{book_of(entry)}", id=entry.id, amount=amount)

    @shop_tool(commit=commit)
    def withdraw_refund(caller: Caller, order_id: OrderId) -> Result:
        """Withdraw a refund or an exchange that the customer asked for."""
        known = store.ledger.find(order_id)
        if not (account := own_account(store, caller, known.order_id if known else order_id)):
            return not_found(caller, order_id)
        order = account.current
        if not (waiting := [entry for entry in _open_entries(account) if not known or entry.id == known.id]):
            none = about(order, caller, say(caller.language, "returns.nothing_to_withdraw", id=order.id))
            views = [none, *(refund_view(refund, caller, store.settings) for refund in account.standing)]
            return in_full(combine(views, caller, outcome="refused"))
        if not (entries := [entry for entry in waiting if _can_withdraw(store, entry)]):
            return refusal(
                store, caller, account, Refused("too_late_to_withdraw"), ", ".join(one.id for one in waiting)
            )
        names = show_list([name(caller, entry) for entry in entries], caller.language)
        summary = say(caller.language, "returns.withdraw", id=order.id, entries=names)
        return proposed(order, caller, f"withdraw:{','.join(entry.id for entry in entries)}", summary)

    return withdraw_refund
