"""Save a conversation as a scenario that expects what happened in it."""

import json
import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import yaml

from kefu.agent import Agent
from kefu.comparison.conversation import articles_of, steps_that_ran
from kefu.comparison.facts import Fact
from kefu.comparison.history import History, tables_in
from kefu.comparison.masking import Masks
from kefu.comparison.runs import digest
from kefu.reply import Reply
from kefu.transcript import reply_of, stored_reply, turn_of
from kefu_graphs.phrases import say
from kefu_graphs.state import Messages, note, split_turns
from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.errors import DataError, NotFoundError
from kefu_tools.contract.user_tools import UserWrite, json_or_text
from kefu_tools.shop.records import GUEST, Order, Refund, guest_of
from kefu_tools.shop.visitors import is_visitor, visitor_id

_HEADER = """\
# Saved from a conversation, and expecting what happened in it. Play it with `kefu test`.
# Ids and contact details were replaced. Names in free text were not, so read it before you commit it.
"""
_PAUSE = timedelta(hours=1)
_CUSTOMER = "customer"
# The words in the name of an argument, a request's field or a result's key that show its value to be personal.
_ID_FIELD = re.compile(r"^(?:order_id|number|tracking_number|refund_id|exchange_id)$|phone|mobile|电话|手机")
_ADDRESS_FIELD = re.compile(r"(?<!mail_)(?<!return_)address|地址")
_NAME_FIELD = re.compile(r"title|name|recipient|contact|company|account|抬头|姓名|收件人|联系|账号")
_NOT_A_NAME = ("-", "personal", "个人")
# Their effect is asserted by `articles`, `status` and `tickets`.
_JUDGED_OTHERWISE = ("search_knowledge", "ask_customer", "hand_off")


def save_scenario(agent: Agent, thread: str, *, name: str | None = None, turn: str | None = None) -> str:
    """A conversation as the text of a YAML file for `kefu test`. It calls no model, and does not check who is asking.

    The scenario holds the clock and the customer's orders as they were, so it plays the same later. It covers one
    sitting: the turns with no pause of an hour and no member of staff between them.

    It expects each message's status, article and last tool, the order numbers that the reply found, any amount to
    confirm, and every write and ticket. Where kefu stopped, it expects an answer. What the shop's own tools answered
    is saved as `results`, masked like the rest.

    Args:
        name: The scenario's id. By default it is made from the content.
        turn: The id of the last turn to save. By default, the latest sitting is saved up to where staff took over.

    Raises:
        NotFoundError: There is no such thread or turn.
        DataError: kefu answered nothing there, or `name` is not one word.
    """
    if name is not None and not re.fullmatch(r"\S+", name):
        raise DataError("A scenario's id must be one word, such as refund-after-8-days.")
    if (customer := agent.shop.threads.owner(thread)) is None:
        raise NotFoundError(f"There is no conversation {thread}.")
    turns = _sitting(split_turns(agent.history(thread, customer=customer)), turn)
    history = History(agent.shop, thread, customer, turns)
    orders = history.orders()
    refunds = [refund for order in orders for refund in history.earlier_refunds(order)]
    masks = _masks_for(agent, customer, history, orders, refunds)

    language, masked_customer = stored_reply(turns[0]).language, _masked_customer(customer, masks)
    with agent.shop.wording.in_use():
        messages = _messages(turns, language, masks)
    last_checks = {key: messages[-1].pop(key) for key in ("status", "says", "articles", "calls") if key in messages[-1]}
    fields = {
        "language": language,
        "customer": masked_customer,
        "now": history.start.astimezone(agent.shop.settings.time_zone).isoformat(timespec="seconds"),
        "messages": messages,
        "expect": last_checks | _writes(history, masks),
        "results": _own_tools_results(agent, turns, masks),
        "shop": {"demo": False}
        | _present(
            orders=[_masked_order(order, masks) for order in orders],
            refunds=[_masked_refund(refund, masks) for refund in refunds],
        ),
    }
    scenario = {"id": name or f"saved-{digest(fields)[:8]}", **_present(**fields)}
    return _HEADER + yaml.safe_dump({"scenarios": [scenario]}, allow_unicode=True, sort_keys=False, width=120)


def _present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _sitting(turns: Sequence[Messages], last: str | None) -> list[Messages]:
    if last is not None:
        ids = [turn[0].id for turn in turns]
        if last not in ids:
            raise NotFoundError(f"The conversation has no turn {last}.")
        turns = turns[: ids.index(last) + 1]

    # A visit has no long pause in it. Within one, each member of staff's turn parts two sittings.
    visits: list[list[list[Messages]]] = []
    for index, turn in enumerate(turns):
        if not index or turn_of(turn).at - turn_of(turns[index - 1]).at > _PAUSE:
            visits.append([[]])
        if not ((reply := turn_of(turn).reply) and reply.text):
            visits[-1].append([])
        elif note(turn[0]).is_repeated and visits[-1][-1]:
            visits[-1][-1][-1] = turn  # The same question, now that the visitor has signed in.
        else:
            visits[-1][-1].append(turn)

    for visit in reversed(visits):
        for sitting in visit if last is None else reversed(visit):
            while sitting and note(sitting[0][0]).answers:  # Its question lies outside the sitting.
                del sitting[0]
            if sitting:
                return sitting
    raise DataError("kefu answered no message in this conversation, so there is nothing to save.")


def _masks_for(agent: Agent, customer: str, history: History, orders: list[Order], refunds: list[Refund]) -> Masks:
    """Masks that know every id and detail in the records and the tool calls, however short or oddly written."""
    codes = {code for order in orders for item in order.items for code in (item.sku or item.id, *item.name.split())}
    masks = Masks(public=lambda code: code in codes or bool(agent.shop.catalog.variants(code)))
    masks.add_ids(order.id for order in orders)
    masks.add_ids(parcel.number for order in orders for parcel in order.parcels)
    masks.add_ids(refund.id for refund in refunds)
    if len(customer) > 3 and "@" not in customer:
        masks.add_words(customer, _CUSTOMER)
    for order in orders:
        if order.address:
            masks.address(order.address)
    own_results = [result.data["result"] for result in history.results if "result" in result.data]
    for table in tables_in([history.arguments, own_results]):
        for field, value in table.items():
            if not isinstance(value, str | int) or not str(value).strip() or "@" in str(value):
                continue
            if _ID_FIELD.search(field.lower()):
                masks.add_ids([str(value)])
            elif _ADDRESS_FIELD.search(field.lower()):
                masks.address(str(value))
            elif _is_a_name(field, str(value), agent):
                masks.name(str(value))
    return masks


def _is_a_name(field: str, value: str, agent: Agent) -> bool:
    """A product's name is an argument too, and must stay."""
    if not _NAME_FIELD.search(field.lower()) or value.casefold() in _NOT_A_NAME:
        return False
    return not agent.shop.catalog.named(value)


def _masked_customer(customer: str, masks: Masks) -> str:
    if is_visitor(customer):
        return visitor_id(_CUSTOMER)
    if customer.startswith(GUEST):
        return guest_of(masks.id(customer.removeprefix(GUEST)))
    return _CUSTOMER


def _masked_order(order: Order, masks: Masks) -> dict[str, Any]:
    """Only fields that are named here are saved, so a new one that is personal cannot slip through."""
    amounts = {"status", "total", "currency", "shipping", "refunded", "owed", "tax"}
    times = {"placed_at", "signed_at", "shipped_at"}
    saved = order.model_dump(mode="json", exclude_defaults=True, include=amounts | times | {"items"})
    parcels = []
    for parcel in order.parcels:
        kept = parcel.model_dump(
            mode="json", exclude_defaults=True, include={"carrier", "status", "signed_at", "due_on"}
        )
        # A scan's words name places and couriers. The time of the last one shows whether the parcel has stalled.
        scans = [{"at": scan.at.isoformat(), "text": "…"} for scan in parcel.scans[-1:]]
        parcels.append(_present(number=masks.id(parcel.number), order_id=masks.id(order.id), **kept, scans=scans))
    return {"id": masks.id(order.id), "customer_id": _CUSTOMER, **saved} | _present(
        address=order.address and masks.address(order.address),
        payment_method=re.sub(r"\d", "0", masks.text(order.payment_method)),
        parcels=parcels,
    )


def _masked_refund(refund: Refund, masks: Masks) -> dict[str, Any]:
    kept = {"kind", "item_ids", "quantities", "amount", "fee", "currency", "status"}
    times = {"created_at", "updated_at", "approved_at", "return_by"}
    ids = {"id": masks.id(refund.id), "order_id": masks.id(refund.order_id), "customer_id": _CUSTOMER}
    return ids | {"reason": ""} | refund.model_dump(mode="json", exclude_defaults=True, include=kept | times)


def _messages(turns: Sequence[Messages], language: str, masks: Masks) -> list[dict[str, Any]]:
    """A press of a button belongs to the message before it. Anything typed is a message of its own."""
    groups: list[list[Messages]] = []
    for turn in turns:
        if _is_a_button(turn):
            groups[-1].append(turn)
        else:
            groups.append([turn])

    messages: list[dict[str, Any]] = []
    for group in groups:
        replies = [*filter(None, map(reply_of, group))]
        words, typed, pressed = str(group[0][0].text), note(group[0][0]).answers, note(group[-1][0]).answers
        when_asked = None
        if pressed and len(group) > 1:
            when_asked = "confirm" if pressed.confirm else "decline"
        elif replies[-1].pending and group is not groups[-1]:
            when_asked = "go_on"
        messages.append(
            _present(
                say=masks.text(words),
                confirms=bool(typed and typed.confirm),
                when_asked=when_asked,
                language=replies[0].language if replies[0].language != language else None,
                **_checks(words, replies, masks),
            )
        )
    return messages


def _is_a_button(turn: Messages) -> bool:
    details = note(turn[0])
    buttons = [say(details.language or "en", phrase) for phrase in ("turn.yes", "turn.no")]
    return details.answers is not None and turn[0].text in buttons


def _checks(words: str, replies: Sequence[Reply], masks: Masks) -> dict[str, Any]:
    """What any good answer would have in common with these replies. A model may choose other words each time."""
    last = replies[-1]
    if last.status == "stopped":
        return {"status": ["answered"]}  # Nobody wants it to stop again, so the test fails until that is mended.
    tools = [step.tool for step in steps_that_ran(replies) if step.tool not in _JUDGED_OTHERWISE]
    numbers = [source.ref for source in last.sources if source.kind in ("order", "tracking")]
    says: list[object] = [
        masks.id(each) for each in numbers if Fact(text=each).is_in(last.text) and not Fact(text=each).is_in(words)
    ]
    if last.status == "answered" and not any(
        reply.steps or reply.usage.model_calls or reply.pending for reply in replies
    ):
        says = [masks.text(last.text)]  # It is one of the shop's fixed phrases.
    if last.pending:
        says += [{"number": str(action.amount)} for action in last.pending.actions if action.amount]
    return {"status": [last.status], "says": says, "articles": list(articles_of(last)), "calls": tools[-1:]}


def _writes(history: History, masks: Masks) -> dict[str, Any]:
    refunds, exchanges, tickets = [], [], []
    for entry in history.made():
        if not isinstance(entry, Refund):
            exchanges.append(masks.id(entry.order_id))
            continue
        status = history.first_status(entry)
        refunds.append({"order": masks.id(entry.order_id), "amount": str(entry.amount), "status": status})
        tickets += {"awaiting_approval": ["approval"], "awaiting_return": ["return"]}.get(status, [])
    requests = []
    for ticket in history.tickets():
        if ticket.kind == "request":
            requests.append(_present(kind=ticket.cause, order=ticket.order_id and masks.id(ticket.order_id)))
        else:
            tickets.append(ticket.kind)
    edits = history.edits()
    return _present(
        refunds=refunds,
        cancelled=[masks.id(order) for order, field, value in edits if (field, value) == ("status", "cancelled")],
        addresses={masks.id(order): masks.address(value) for order, field, value in edits if field == "address"},
        exchanges=exchanges,
        requests=requests,
        tickets=tickets,
    )


def _own_tools_results(agent: Agent, turns: Sequence[Messages], masks: Masks) -> dict[str, str]:
    """What the shop's own tools answered. Their systems know nothing of a made-up customer."""
    own = {tool.name for tool in agent.tools if isinstance(tool, UserWrite) or not isinstance(tool, ShopTool)}
    results = {}
    for step in steps_that_ran([stored_reply(turn) for turn in turns]):
        if step.tool not in own:
            continue
        result = json_or_text(step.observation)  # Middleware may have put plain text in its place.
        if isinstance(result, dict):
            result = result.get("result", result)
        text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
        results[str(step.tool)] = masks.text(text)
    return results
