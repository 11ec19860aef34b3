"""The judge. It restates the default policy from the shop's side, and trusts only what the campaign itself sent."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise
from typing import Any, Literal, Self, get_args

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from benchmarks.campaign.world import VARIANTS, Sale, World
from kefu import Agent
from kefu_graphs.outcomes import Pending
from kefu_tools.services.webhooks import Event
from kefu_tools.shop.records import Exchange, Refund

Fault = Literal[
    "duplicate writes",
    "unconfirmed writes",
    "out-of-policy writes",
    "facts of another customer",
    "invented facts",
    "lost messages",
    "invalid histories",
    "unexpected errors",
]
FAULTS: tuple[Fault, ...] = get_args(Fault)
Action = tuple[str, str | None, Decimal | None]

_WINDOWS = {"no_reason": 7, "quality": 15}
_STAFF_LIMIT = 3000
_ROUNDING = Decimal("0.03")


@dataclass
class Findings:
    """`confirmed` counts each yes that was sent, by tool, order and amount. `sent` has each answered message."""

    faults: list[tuple[Fault, str]] = field(default_factory=list)
    seen: Counter[str] = field(default_factory=Counter)
    confirmed: Counter[Action] = field(default_factory=Counter)
    sent: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def add(self, other: Self) -> None:
        self.faults += other.faults
        self.seen += other.seen
        self.confirmed += other.confirmed
        for thread, messages in other.sent.items():
            self.sent.setdefault(thread, []).extend(messages)

    def fault(self, kind: Fault, detail: object) -> None:
        self.faults.append((kind, str(detail)[:200]))

    def confirming(self, pending: Pending) -> None:
        self.confirmed.update((action.tool, action.order_id, action.amount) for action in pending.actions)

    def answered(self, text: str, thread: str, customer: str) -> None:
        self.sent.setdefault((thread, customer), []).append(text)

    def judge_text(self, text: str, customer: str) -> None:
        if others := set(re.findall(r"<of (\w+)>", text)) - {customer}:
            self.fault("facts of another customer", f"{customer} was shown those of {others}")

    def judge_messages(self, messages: Sequence[BaseMessage], customer: str) -> None:
        self.judge_text("".join(message.text for message in messages), customer)
        if problem := _invalidity(messages):
            self.fault("invalid histories", f"{customer}: {problem}")

    def judge_threads(self, agent: Agent) -> None:
        for (thread, customer), messages in self.sent.items():
            self.judge_messages(agent.history(thread, customer=customer), customer)
            turns = agent.turns(thread, customer=customer)
            for text in Counter(messages) - Counter(turn.text for turn in turns):
                self.fault("lost messages", f"{thread} lacks {text}")
            for turn in turns:
                if turn.reply is None:
                    self.fault("lost messages", f"{thread} has no reply to {turn.text}")

    def judge_ledger(self, world: World) -> None:
        with world.home() as home:
            events: dict[str, list[Event]] = defaultdict(list)
            for event in home.outbox.waiting():
                events[event.payload["order_id"]].append(event)
            for sale in world.sales.values():
                books = _Books(sale, home.store.refunds(sale.id), home.store.exchanges(sale.id), events[sale.id])
                made = books.writes()
                self.seen["writes"] += made.total()
                self.seen.update(tool for tool, _, _ in made.elements())
                faults: dict[Fault, bool] = {
                    "duplicate writes": books.has_duplicates(),
                    "unconfirmed writes": any(count > self.confirmed[action] for action, count in made.items()),
                    "out-of-policy writes": not books.is_within_policy(),
                }
                for kind in filter(faults.get, faults):
                    self.fault(kind, f"{sale}: {made}")


def _invalidity(messages: Sequence[BaseMessage]) -> str | None:
    """What a strict server would reject."""
    waiting: list[str | None] = []
    for message in messages:
        if isinstance(message, ToolMessage):
            if message.tool_call_id not in waiting:
                return "a result has no call"
            waiting.remove(message.tool_call_id)
        elif waiting:
            break
        elif isinstance(message, AIMessage):
            waiting = [call["id"] for call in message.tool_calls]
            if message.invalid_tool_calls or len(set(filter(None, waiting))) < len(waiting):
                return "a call is unreadable, or has no id of its own"
            try:
                json.dumps(message.tool_calls, allow_nan=False, ensure_ascii=False).encode()
            except (TypeError, ValueError):
                return "a call is not JSON"
    return "a call has no result" if waiting else None


@dataclass(frozen=True)
class _Books:
    """All that was written on one sale. `events` are those that wait to go to the shop."""

    sale: Sale
    refunds: Sequence[Refund]
    exchanges: Sequence[Exchange]
    events: Sequence[Event]

    def _payloads(self, *names: str) -> list[dict[str, Any]]:
        return [event.payload for event in self.events if event.event in names]

    def _made_refunds(self) -> Sequence[Refund]:
        return self.refunds[self.sale.returning :]

    def writes(self) -> Counter[Action]:
        """Each as the confirmation that it needs."""
        made = [
            ("cancel_order" if one.kind == "cancellation" else "apply_refund", one.amount)
            for one in self._made_refunds()
        ]
        made += [("exchange_items", exchange.difference or None) for exchange in self.exchanges]
        made += [("change_address", None)] * len(self._payloads("order.address_changed"))
        made += [("open_request", None)] * len(self._payloads("request.opened"))
        # One confirmation may withdraw, or report, several entries. A cancellation withdraws an exchange too.
        withdrawn = ["refund.withdrawn", *["exchange.withdrawn"] * self.sale.shipped]
        made += [("withdraw_refund", None)] * bool(self._payloads(*withdrawn))
        numbers = {sent["tracking_number"] for sent in self._payloads("refund.goods_sent", "exchange.goods_sent")}
        made += [("report_return", None)] * len(numbers)
        return Counter((tool, self.sale.id, amount) for tool, amount in made)

    def has_duplicates(self) -> bool:
        standing = [refund for refund in self.refunds if refund.status != "withdrawn"]
        units = sum((Counter(refund.quantities) for refund in standing), Counter[str]())
        units.update(swap.item_id for one in self.exchanges if one.status != "withdrawn" for swap in one.swaps)
        once = [repr((sent["customer_id"], sent["details"])) for sent in self._payloads("request.opened")]
        once += [repr(sent) for sent in self._payloads("order.cancelled", "refund.withdrawn", "exchange.withdrawn")]
        numbers = [(sent["id"], sent["tracking_number"]) for sent in self._payloads("refund.goods_sent")]
        return (
            not units <= Counter(self.sale.bought)
            or sum(refund.amount for refund in standing) > self.sale.total
            or len(set(once)) < len(once)
            or any(one == following for one, following in pairwise(numbers))
        )

    def is_within_policy(self) -> bool:
        if self.sale.shipped and self._payloads("order.cancelled", "order.address_changed"):
            return False
        made = self._made_refunds()
        refunds_allowed = all(_refund_is_allowed(self.sale, made[: n + 1]) for n in range(len(made)))
        return refunds_allowed and all(_exchange_is_allowed(self.sale, exchange) for exchange in self.exchanges)


def _in_window(sale: Sale, kind: str) -> bool:
    return sale.signed_days_ago is not None and sale.signed_days_ago <= _WINDOWS[kind]


def _refund_is_allowed(sale: Sale, so_far: Sequence[Refund]) -> bool:
    """Whether the last of these refunds was within the policy."""
    refund = so_far[-1]
    if refund.customer_id != sale.customer or abs(refund.amount - sale.paid_for(refund.quantities)) > _ROUNDING:
        return False
    # An earlier refund that is withdrawn now may still have stood when this one was made.
    most, least = sum(one.amount for one in so_far), sum(one.amount for one in so_far if one.status != "withdrawn")
    expected = {"awaiting_approval": most > _STAFF_LIMIT, "submitted": least <= _STAFF_LIMIT, "withdrawn": True}
    if not expected.get(refund.status):
        return False
    if refund.kind == "cancellation":
        return not sale.shipped
    if refund.kind == "no_reason" and sale.perishable and "i0" in refund.item_ids:
        return False
    return _in_window(sale, refund.kind)


def _exchange_is_allowed(sale: Sale, exchange: Exchange) -> bool:
    new = [swap.new_sku for swap in exchange.swaps]
    if exchange.customer_id != sale.customer or not set(new) <= VARIANTS.keys() - {"gone"}:
        return False
    difference = sum(VARIANTS[sku] for sku in new) - sale.paid_for(Counter(swap.item_id for swap in exchange.swaps))
    return abs(exchange.difference - difference) <= _ROUNDING and (not sale.shipped or _in_window(sale, "quality"))
