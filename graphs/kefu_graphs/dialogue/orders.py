"""Work out which of the customer's orders a request is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from kefu_graphs.context import TurnContext
from kefu_graphs.dialogue.choices import position_in
from kefu_graphs.dialogue.domain import Domain
from kefu_graphs.dialogue.understanding import Understanding
from kefu_graphs.state import note
from kefu_tools.contract.declare import copied_kinds
from kefu_tools.contract.intents import COMPARISON, Intent
from kefu_tools.contract.references import ListedOrder

_REFERS_BACK = re.compile(
    r"\b(?:it|its|it's|them|they|(?:that|this)(?: one| order| parcel)?(?=\W*$| (?:is|was|for|to|then|please|too)\b)"
    r"|(?:that|this) (?:one|order|parcel))\b|它|[这那][个单件台笔款]|那就|那帮|那我|那你",
    re.IGNORECASE,
)
_THE_OTHER = re.compile(
    r"\bother (?:one|order|parcel|package|\{goods\})|the other\W*$"
    r"|(?:另外?[一那]|还有一)(?!.?(?:问题|事))|另外的",
    re.IGNORECASE,
)
_THE_LATEST = re.compile(
    r"\b(?:latest|last|most recent|newest) (?:order|purchase)|最近[的那]|最近一[单笔个次]|最新|刚[下买拍]|上一单",
    re.IGNORECASE,
)
_SUPERLATIVES = {
    "dearest": r"dearest|most expensive|priciest|cost (?:me )?the most|最贵|金额最[高大]",
    "cheapest": r"cheapest|least expensive|最便宜|金额最[低小]",
    "oldest": r"oldest|earliest order|very first order|最早[买下的]",
}
_NOT_THAT = re.compile(r"\bnot (?:the |my )?(?:\{goods\}|#)|不是(?:那个)?(?:\{goods\}|#)", re.IGNORECASE)
_MY_THING = re.compile(r"(?:\bmy |我买?的)([a-z]+|[\u3400-\u9fff]{2})", re.IGNORECASE)
_ANY_ORDER = re.compile(r"\bmy\b|我的|我买的|快递|包裹", re.IGNORECASE)
_BY_POSITION = re.compile(
    r"(?:first|second|third|fourth|last) (?:one|order)|第.[个单笔]|[前后]面?那|[前后]者", re.IGNORECASE
)
_ALL_OF_THEM = re.compile(r"\b(?:both|all of them|them all)\b|两个都|两单|都要", re.IGNORECASE)


@dataclass(frozen=True)
class OrdersMeant:
    """The orders that a request is surely about. If there are none, `candidates` are those to offer."""

    certain: Sequence[str] = ()
    candidates: Sequence[ListedOrder] = ()


def named_orders(context: TurnContext, heard: Understanding, intent: Intent) -> OrdersMeant | None:
    """The orders that the message itself points to: by number, by their goods, or as "the other one"."""
    mentions, focus = heard.mentions, context.dialogue.focus
    listed = focus.alternatives
    groups = [[order] for order in mentions.numbered]
    for group in mentions.described:
        # Of two orders of the same goods, only one may be in a state for this.
        fitting = [order for order in group if _fits(heard.order(order), intent)]
        groups.append(fitting or list(group))
    if groups and (rejected := _NOT_THAT.search(mentions.masked)):
        names_before = len(re.findall(r"\{goods\}|#", mentions.masked[: rejected.start()]))
        del groups[min(names_before, len(groups) - 1)]
    if _THE_OTHER.search(mentions.masked) and focus.orders:
        pool = groups[0] if groups else focus.alternatives or [order.id for order in likely_orders(heard, intent)]
        groups = [[order for order in pool if order not in focus.orders]]
    elif not groups and _ALL_OF_THEM.search(heard.text) and len(focus.alternatives) == 2:
        groups = [[order] for order in focus.alternatives]
    elif not groups and _BY_POSITION.search(heard.text) and (index := position_in(heard.text, len(listed))) is not None:
        groups = [[listed[index]]]
    elif not groups and (outstanding := _outstanding_order(heard)):
        groups = [[outstanding]]
    elif len(groups) == 1 and intent.role == COMPARISON:  # "And with the kettle?" adds to what was talked about.
        groups += [[order] for order in focus.orders if order not in groups[0]]

    for ids in groups:
        if len(ids) != 1 and not _ALL_OF_THEM.search(heard.text):
            return OrdersMeant(candidates=[order for order in heard.orders if order.id in ids or not ids])
    if groups:
        return OrdersMeant([order for group in groups for order in group])
    if mentions.unknown and not _takes_another_number(context, intent):
        return OrdersMeant(mentions.unknown[:1])
    return None


def _takes_another_number(context: TurnContext, intent: Intent) -> bool:
    """Whether the tool wants a second id, such as a return's tracking number. An unknown number is then that one."""
    return list(copied_kinds(context.tools.get(intent.tool)).values()).count("id") > 1


def orders_meant(context: TurnContext, domain: Domain, heard: Understanding, intent: Intent) -> OrdersMeant:
    """A write is only ever for an order that the customer named or was talking about, or for their only one."""
    if named := named_orders(context, heard, intent):
        return named
    if len(heard.orders) == 1:
        return OrdersMeant([heard.orders[0].id])
    if in_focus := orders_in_focus(context, domain, heard, intent):
        return OrdersMeant(in_focus)
    candidates = likely_orders(heard, intent)
    if len(candidates) == 1 and not context.tools.is_write(intent.tool):
        return OrdersMeant([candidates[0].id])
    return OrdersMeant(candidates=candidates)


def orders_in_focus(context: TurnContext, domain: Domain, heard: Understanding, intent: Intent) -> Sequence[str]:
    """The orders last talked about, if the message says "it", or suits them and could name no other goods."""
    in_focus = context.dialogue.focus.orders
    if len(in_focus) > 1 and context.tools.is_write(intent.tool):
        return ()
    answer = note(context.turn[0]).answers
    takes_the_place_of_a_write = answer is not None and not answer.confirm and context.tools.is_write(intent.tool)
    if takes_the_place_of_a_write or _REFERS_BACK.search(heard.text):
        own_things = " ".join(_MY_THING.findall(heard.mentions.masked))  # "My blender is broken, refund it."
        return () if domain.classifier.unusual_share(own_things) else in_focus
    last = domain.intents.get(context.dialogue.focus.request.intent) if context.dialogue.focus.request else None
    is_a_follow_up = last is not None and intent.name in last.follow_ups and not _ANY_ORDER.search(heard.text)
    fits = is_a_follow_up or all(_fits(heard.order(order), intent) for order in in_focus)
    return in_focus if fits and not domain.classifier.unusual_share(heard.mentions.masked) else ()


def likely_orders(heard: Understanding, intent: Intent) -> list[ListedOrder]:
    """The orders in a state that the intent is usually about, or else all of them."""
    fitting = [order for state in intent.order_states for order in heard.orders if state in order.states]
    return fitting or list(heard.orders)


def has_fitting_order(heard: Understanding, intent: Intent) -> bool:
    return any(_fits(order, intent) for order in heard.orders)


def _outstanding_order(heard: Understanding) -> str | None:
    """The order that a superlative points to, such as "my latest"."""
    if heard.orders and _THE_LATEST.search(heard.text):
        return heard.orders[0].id
    return next((order.id for order in heard.orders for mark in order.marks if _names(mark, heard.text)), None)


def _names(mark: str, text: str) -> bool:
    return mark in _SUPERLATIVES and bool(re.search(_SUPERLATIVES[mark], text, re.IGNORECASE))


def _fits(order: ListedOrder | None, intent: Intent) -> bool:
    return order is not None and (not intent.order_states or not set(order.states).isdisjoint(intent.order_states))
