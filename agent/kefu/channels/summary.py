"""The private note that goes with a hand-off, in the shop's language."""

from collections.abc import Sequence

from kefu.agent import Agent
from kefu_tools.language import Language, say
from kefu_tools.shop.records import GUEST
from kefu_tools.shop.visitors import is_visitor
from kefu_tools.store.tickets import Ticket


def hand_off_summary(agent: Agent, thread: str, tickets: Sequence[Ticket]) -> str:
    language = agent.shop.settings.language
    lines = [who_is(agent.shop.threads.owner(thread) or "", language)]
    for ticket in tickets:
        lines.append(say(language, "channels.staff.ticket", ticket=ticket.id, reason=ticket.reason))
        if ticket.order_id:
            lines.append(say(language, "channels.staff.decide", order=ticket.order_id))
    facts = [fact for fact in agent.desk.facts(thread) if not any(ticket.id in fact for ticket in tickets)]
    if facts:
        lines += ["", say(language, "channels.staff.facts"), *facts]
    return "\n".join(lines)


def who_is(customer: str, language: Language) -> str:
    if is_visitor(customer):
        return say(language, "channels.staff.visitor")
    if customer.startswith(GUEST):
        return say(language, "channels.staff.guest", order=customer.removeprefix(GUEST))
    return say(language, "channels.staff.customer", customer=customer)
