"""Exchanges: before shipping, or after delivery within a return's window."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from kefu_tools.contract.declare import OrderId, ShopTool, Words, shop_tool
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.contract.results import Caller, Proposal, Result
from kefu_tools.exchanges.rules import judge_exchange
from kefu_tools.exchanges.views import direction, exchange_view, show_swaps
from kefu_tools.language import say, show_list, show_money
from kefu_tools.orders.access import not_found, own_account, products_of
from kefu_tools.orders.views import about, in_full, item_name, item_names, present
from kefu_tools.products.records import Product, Variant
from kefu_tools.returns.proposals import (
    changed_meanwhile,
    checked_arguments,
    confirmed_account,
    for_a_return,
    proposed,
    refusal,
)
from kefu_tools.returns.views import return_terms
from kefu_tools.shop.account import Account
from kefu_tools.shop.policy import has_shipped, return_deadline
from kefu_tools.shop.records import Exchange, Item, ReturnKind, Swap, lookup_key
from kefu_tools.shop.verdicts import Refused
from kefu_tools.store.ids import new_id
from kefu_tools.store.store import Store

Names = Annotated[list[Annotated[str, Field(min_length=1, max_length=300)]], Field(min_length=1, max_length=50)]
_SHOWN_VARIANTS = 20
# These have their own words. The other refusals read the same for a return and for an exchange.
_OWN_WORDS = ("unpaid", "not_shipped", "not_delivered", "already_refunded")


@dataclass(frozen=True)
class _Plan:
    swaps: tuple[Swap, ...]
    after_delivery: bool

    @property
    def difference(self) -> Decimal:
        return sum((swap.new_price - swap.paid for swap in self.swaps), Decimal(0))


class _Planner:
    """Turns a request into swaps, or into the result that says why it cannot be."""

    def __init__(self, store: Store, caller: Caller, account: Account) -> None:
        self._store = store
        self._caller = caller
        self._account = for_a_return(store, account)
        self._order = self._account.current
        # The catalogue's stock goes down only when the shop says so, so open exchanges have theirs set aside.
        waiting = store.ledger.all_exchanges("awaiting_return", "held", "submitted")
        self._promised = Counter(swap.new_sku for exchange in waiting for swap in exchange.swaps)

    def plan(self, item_ids: list[str], new_skus: list[str], reason: str, kind: ReturnKind) -> _Plan | Result:
        if len(item_ids) != len(new_skus):
            return Result(outcome="invalid", data={"message": "Give one of new_skus for each of item_ids."})
        units = judge_exchange(self._account, item_ids, kind, self._store.settings, self._caller.now)
        if isinstance(units, Refused):
            if units.cause in _OWN_WORDS:
                return self._refused(units.cause, item_names(units.items or self._order.items, self._caller))
            return refusal(self._store, self._caller, self._account, units, reason)
        swaps = []
        for (item, paid), wanted in zip(units, new_skus, strict=True):
            if isinstance(swap := self._swap(item, paid, wanted, kind), Result):
                return swap
            swaps.append(swap)
        return _Plan(tuple(swaps), has_shipped(self._order, units[0][0]))

    def _swap(self, item: Item, paid: Decimal, wanted: str, kind: ReturnKind) -> Swap | Result:
        name = item_name(item, self._caller)
        if not (products := products_of(self._store, item)):
            return self._refused("not_sold", name)
        variants = [(product, one) for product in products for one in product.variants]
        matches = [(product, one) for product, one in variants if one.is_called(wanted)]
        # One option of a label such as "Black / L" will do, if no other variant has it.
        options = {lookup_key(part) for part in wanted.split("/")}
        matches = matches or [pair for pair in variants if options <= set(map(lookup_key, pair[1].label.split("/")))]
        if len(matches) != 1 or not any(options):
            return self._with_variants("unknown_variant", item, products)
        [(product, variant)] = matches
        code = product.code_of(variant)
        done = [swap for one in self._account.exchanges if one.status == "completed" for swap in one.swaps]
        same = lookup_key(code) == lookup_key(item.sku or item.id) and all(swap.item_id != item.id for swap in done)
        # Only a faulty one is replaced with its like, and that costs nothing whatever the price is now.
        if same and not (kind == "quality" and has_shipped(self._order, item)):
            return self._with_variants("same_variant", item, products)
        if (offer := self._store.catalog.offers([variant])[0]) is None:
            raise UnavailableError(f"There is no quote for {variant.sku}.")
        if offer.currency != self._order.currency:
            return self._refused("not_sold", name)
        counted = isinstance(offer.stock, int) and not isinstance(offer.stock, bool)
        if offer.sold_out or (counted and (offer.stock or 0) <= self._promised[code]):
            return self._with_variants("sold_out", item, products, variant)
        self._promised[code] += 1
        new_name = f"{product.name_in(self._caller.language)} {variant.label}".strip()
        return Swap(
            item_id=item.id, new_sku=code, new_name=new_name, paid=paid, new_price=paid if same else offer.price
        )

    def _refused(self, cause: str, items: str) -> Result:
        text = say(self._caller.language, f"exchanges.refused.{cause}", id=self._order.id, items=items)
        data = {"order_id": self._order.id, "cause": cause, "message": text}
        return about(self._order, self._caller, text, outcome="refused", data=data)

    def _with_variants(self, cause: str, item: Item, products: list[Product], lacking: Variant | None = None) -> Result:
        """Says what cannot be had, and what can."""
        language, own = self._caller.language, lookup_key(item.sku or item.id)
        others = {
            product.code_of(variant): variant
            for product in products
            for variant in product.variants
            if not variant.sold_out and variant is not lacking and lookup_key(product.code_of(variant)) != own
        }
        shown = dict(list(others.items())[:_SHOWN_VARIANTS])
        listed = [
            f"{one.label or code} ({show_money(one.price, one.currency, language)})" for code, one in shown.items()
        ]
        values = {"id": self._order.id, "items": item_name(item, self._caller), "variants": show_list(listed, language)}
        wanted = (lacking.label or lacking.sku) if lacking else ""
        text = say(language, f"exchanges.refused.{cause}", wanted=wanted, **values)
        text += say(language, "exchanges.others" if shown else "exchanges.no_others", **values)
        variants = [present(sku=code, label=one.label, price=str(one.price)) for code, one in shown.items()]
        return about(
            self._order,
            self._caller,
            text,
            outcome="invalid" if cause == "unknown_variant" and shown else "refused",
            data={"order_id": self._order.id, "cause": cause, "item_id": item.id, "in_stock": variants},
            choices=tuple(one.label or code for code, one in shown.items()),
        )


def _key(account: Account, plan: _Plan) -> str:
    """Earlier exchanges of the same lines are part of it, so that the next one is a new action."""
    lines = {swap.item_id for swap in plan.swaps}
    earlier = sum(any(swap.item_id in lines for swap in exchange.swaps) for exchange in account.exchanges)
    swaps = repr(sorted((swap.item_id, swap.new_sku) for swap in plan.swaps))
    return f"exchange:{lookup_key(account.order.id)}:{earlier}:{hashlib.sha256(swaps.encode()).hexdigest()[:16]}"


def _enter(store: Store, caller: Caller, account: Account, plan: _Plan, reason: str, kind: ReturnKind) -> Exchange:
    order, exchange_id = account.order, new_id("EX")
    waits = plan.after_delivery and store.settings.policy.goods_first
    ticket, _ = store.tickets.open(caller, reason, kind="exchange", order_id=order.id, exchange_id=exchange_id)
    exchange = Exchange(
        id=exchange_id,
        order_id=order.id,
        customer_id=order.customer_id,
        reason=reason,
        kind=kind,
        swaps=plan.swaps,
        difference=plan.difference,
        currency=order.currency,
        after_delivery=plan.after_delivery,
        status="awaiting_return" if waits else "submitted",
        ticket_id=ticket.id,
        created_at=caller.now,
        updated_at=caller.now,
        return_by=return_deadline(store.settings, caller.now) if waits else None,
    )
    return store.ledger.add_exchange(exchange)


def exchange_tool(store: Store) -> ShopTool:
    def commit(caller: Caller, proposal: Proposal) -> Result:
        account, args = confirmed_account(store, caller, proposal), checked_arguments(exchange_items, proposal)
        with store.database.write("stock"):  # Two orders may want the last one.
            plan = _Planner(store, caller, account).plan(
                args["item_ids"], args["new_skus"], args["reason"], args["kind"]
            )
            if isinstance(plan, Result) or plan.difference != (proposal.amount or 0):
                raise changed_meanwhile(proposal)
            exchange = _enter(store, caller, account, plan, args["reason"], args["kind"])
        return in_full(exchange_view(exchange, account.order, caller, store.settings))

    @shop_tool(commit=commit)
    def exchange_items(
        caller: Caller,
        order_id: OrderId,
        item_ids: Names,
        new_skus: Annotated[Names, Field(description="each new variant's source_id or label")],
        reason: Words,
        kind: ReturnKind = "no_reason",
    ) -> Result:
        """Exchange items for another size or colour: one id and one new SKU a unit. kind: quality if faulty."""
        if not (account := own_account(store, caller, order_id)):
            return not_found(caller, order_id)
        if isinstance(plan := _Planner(store, caller, account).plan(item_ids, new_skus, reason, kind), Result):
            return plan
        order, language = account.order, caller.language
        summary = say(language, "exchanges.exchange", id=order.id, swaps=show_swaps(plan.swaps, order, caller))
        amount = show_money(abs(plan.difference), order.currency, language)
        summary += say(language, f"exchanges.costs.{direction(plan.difference)}", amount=amount)
        if plan.after_delivery:
            goods_first = store.settings.policy.goods_first
            summary += say(language, "exchanges.after_goods") if goods_first else ""
            summary += return_terms(kind, caller, store.settings, awaits_goods=goods_first)
        result = proposed(order, caller, _key(account, plan), summary, plan.difference)
        assert result.proposal
        return result.model_copy(update={"proposal": result.proposal.model_copy(update={"is_charge": True})})

    return exchange_items
