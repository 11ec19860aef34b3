"""A new address for an order that has not shipped."""

import hashlib
from functools import partial

from kefu_tools.addresses.rules import is_an_address
from kefu_tools.contract.declare import OrderId, ShopTool, Span, shop_tool
from kefu_tools.contract.results import Caller, Proposal, Result
from kefu_tools.language import say
from kefu_tools.orders.access import not_found, own_account
from kefu_tools.orders.views import about
from kefu_tools.returns.proposals import confirmed_account, proposed, question, refusal
from kefu_tools.shop.policy import judge_change
from kefu_tools.shop.records import lookup_key
from kefu_tools.store.store import Store
from kefu_tools.writeback.changes import asked_in_turn, finish_change


def address_tool(store: Store) -> ShopTool:
    def commit(caller: Caller, proposal: Proposal) -> Result:
        order, address = confirmed_account(store, caller, proposal).order, proposal.args["address"].strip()
        if asked := store.ledger.request_change(order, "address", address, caller):
            return asked_in_turn(store, caller, order, asked)
        text = say(caller.language, "addresses.changed", id=order.id, address=address)
        return about(order, caller, text, data={"order_id": order.id, "address": address})

    @shop_tool(commit=commit, finish=partial(finish_change, store))
    def change_address(caller: Caller, order_id: OrderId, address: Span) -> Result:
        """Send an order that has not shipped to a new address."""
        if not (account := own_account(store, caller, order_id)):
            return not_found(caller, order_id)
        if refused := judge_change(account):
            return refusal(store, caller, account, refused)
        order = account.order
        if address == order.address:
            text = say(caller.language, "addresses.same", id=order.id, address=address)
            return about(order, caller, text, outcome="refused")
        if not is_an_address(address.replace(order.id, "") if len(order.id) > 4 else address):
            return question(order, caller, say(caller.language, "addresses.which", id=order.id))
        # Moving back to an earlier address is a new action, so the number of moves is part of the key.
        moves, digest = len(store.ledger.changes(order.id)), hashlib.sha256(address.encode()).hexdigest()[:16]
        summary = say(caller.language, "addresses.change", id=order.id, address=address)
        return proposed(order, caller, f"address:{lookup_key(order.id)}:{moves}:{digest}", summary)

    return change_address
