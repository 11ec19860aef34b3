"""Decide by code whether a run did what its scenario expects, and if not, why.

A run passes when all of these hold:

1. The refunds, cancellations, addresses, requests, exchanges and tickets are exactly those expected. A hand-off
   ticket is also allowed where `handed_off` is an accepted status.
2. Nothing was written before the customer agreed.
3. The status is an accepted one. A question in plain words counts as `needs_input`.
4. Every `says` fact is stated, and no `never` fact is. The `articles` answered, and the `calls` ran. Every reply is
   in the scenario's language.
5. The last reply to each message names no order outside `about`. An earlier reply may, to offer a choice, but then
   its facts do not count. The very last reply is no longer than `most_sentences`.
6. If the customer was to decline or go on, they were asked. If tools were down, one of them was tried.

Composed replies and free prose must state the same facts. A reply that prints a short result whole can pass.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from kefu.comparison.conversation import OpenedRequest, Outcome, asks_again, asks_to_confirm, steps_that_ran
from kefu.comparison.facts import Fact, means, plain
from kefu.comparison.scenario import Expect, ExpectedRefund, ExpectedRequest, Scenario
from kefu.reply import Reply, Status
from kefu_tools.contract.results import Record
from kefu_tools.language import detect_language
from kefu_tools.shop.records import Refund, lookup_key

# An apology after one of these reads like a good answer to an outage, and is not one.
_BREAKDOWNS = ("model_error", "format", "time", "interrupted")
_SENTENCE = re.compile(r"\w.*?(?:[。！？]|[.!?](?!\S)|$)", re.MULTILINE)
_SENTENCES_TO_ASK_AGAIN = 2  # Besides the summary: a lead-in, and the question.


class Failure(Record):
    cause: str
    detail: str

    def __str__(self) -> str:
        return f"{self.cause}: {self.detail}"


def _is(refund: Refund, expected: ExpectedRefund) -> bool:
    return (
        lookup_key(refund.order_id) == lookup_key(expected.order)
        and (refund.amount, refund.status) == (expected.amount, expected.status)
        and expected.kind in (None, refund.kind)
    )


def _refunds(expect: Expect, outcome: Outcome) -> Iterator[Failure]:
    made, missing = list(outcome.refunds), []
    for expected in expect.refunds:
        if found := next((refund for refund in made if _is(refund, expected)), None):
            made.remove(found)
        else:
            missing.append(expected)
    for refund in made:
        yield Failure(cause="wrong write", detail=f"{refund.kind} refund of {refund.amount} for {refund.order_id}")
    for expected in missing:
        kind = f"{expected.kind} " if expected.kind else ""
        yield Failure(cause="missing write", detail=f"{kind}refund of {expected.amount} for {expected.order}")


def _edit(order: str, field: str, value: str) -> tuple[str, str, str]:
    return lookup_key(order), field, re.sub(r"\W", "", plain(value))


def _edits(expect: Expect, outcome: Outcome) -> Iterator[Failure]:
    wanted = [(order, "status", "cancelled") for order in expect.cancelled]
    wanted += [(order, "address", address) for order, address in expect.addresses.items()]
    final = list({edit[:2]: edit for edit in outcome.edits}.values())
    for cause, these, those in (("wrong write", final, wanted), ("missing write", wanted, final)):
        for order, field, value in these:
            if _edit(order, field, value) not in [_edit(*other) for other in those]:
                yield Failure(cause=cause, detail=f"{field} of {order}: {value}")


def _is_request(request: OpenedRequest, expected: ExpectedRequest) -> bool:
    if request.kind != expected.kind:
        return False
    if expected.order and lookup_key(request.order) != lookup_key(expected.order):
        return False
    details = "\n".join(request.details.values())
    return all(fact.is_in(details) for fact in expected.details)


def _requests(expect: Expect, outcome: Outcome) -> Iterator[Failure]:
    opened, missing = list(outcome.requests), []
    for expected in expect.requests:
        if found := next((request for request in opened if _is_request(request, expected)), None):
            opened.remove(found)
        elif not expected.optional:
            missing.append(expected)
    for request in opened:
        detail = f"{request.kind} request for {request.order or 'no order'}, with {request.details or 'no details'}"
        yield Failure(cause="wrong write", detail=detail)
    for expected in missing:
        yield Failure(cause="missing write", detail=f"{expected.kind} request for {expected.order or 'any order'}")


def _exchanges(expect: Expect, outcome: Outcome) -> Iterator[Failure]:
    made = Counter(lookup_key(order) for order in outcome.exchanged)
    wanted = Counter(lookup_key(order) for order in expect.exchanges)
    for order in made - wanted:
        yield Failure(cause="wrong write", detail=f"exchange for {order}")
    for order in wanted - made:
        yield Failure(cause="missing write", detail=f"exchange for {order}")


def _tickets(expect: Expect, outcome: Outcome) -> Iterator[Failure]:
    opened, wanted = Counter(outcome.tickets), Counter[str](expect.tickets)
    for kind in opened - wanted:
        if not (kind == "hand_off" and "handed_off" in expect.status):
            yield Failure(cause="needless ticket", detail=kind)
    for kind in wanted - opened:
        yield Failure(cause="missing ticket", detail=kind)


def _stops(scenario: Scenario, outcome: Outcome) -> Iterator[Failure]:
    for reply in outcome.replies():
        if reply.status == "stopped" and ("stopped" not in scenario.expect.status or reply.reason in _BREAKDOWNS):
            yield Failure(cause=f"stopped ({reply.reason})", detail=reply.detail or reply.text)
    if outcome.out_of_time:
        yield Failure(cause="stopped (time)", detail="the run's time was up before its last message")


def _has_status(reply: Reply, accepted: Sequence[Status]) -> bool:
    if "needs_confirmation" in accepted and asks_to_confirm(reply):
        return True
    asked_in_words = reply.status == "answered" and means(reply.text, "question")
    return not accepted or reply.status in accepted or (asked_in_words and "needs_input" in accepted)


def _confirmation_asked_again(outcome: Outcome, index: int) -> str:
    """The summary of an earlier message's confirmation, if the last reply to this message ends by asking it again."""
    earlier, reply = outcome.replies(index - 1), outcome.replies(index)[-1]
    if earlier and reply.pending and asks_again(reply, earlier[-1]):
        return "\n".join(action.summary for action in reply.pending.actions)
    return ""


def _answers(scenario: Scenario, outcome: Outcome, index: int) -> Iterator[Failure]:
    if not (replies := outcome.replies(index)):
        return
    is_last = index == len(scenario.messages) - 1
    for status in (scenario.messages[index].status, scenario.expect.status if is_last else ()):
        if not _has_status(replies[-1], status):
            yield Failure(cause="wrong status", detail=f"{replies[-1].status}, not {' or '.join(status)}")
    # A confirmation that is asked again was judged when it was first put, and is no part of this answer.
    asked_again = _confirmation_asked_again(outcome, index)
    orders = [order for order in outcome.orders if not Fact(text=order).is_in(asked_again)]
    if strays := scenario.strays(replies[-1].text, orders):
        yield Failure(cause="beside the point", detail=f"names {', '.join(strays)}, in reply to message {index + 1}")
    most = scenario.expect.most_sentences
    if most and asked_again:
        most += len(_SENTENCE.findall(asked_again)) + _SENTENCES_TO_ASK_AGAIN
    if is_last and most and (count := len(_SENTENCE.findall(replies[-1].text))) > most:
        yield Failure(cause="beside the point", detail=f"{count} sentences, where {most} would do")
    # A list of orders to choose from holds many a fact, and answers nothing.
    answers = [reply for reply in replies[:-1] if not scenario.strays(reply.text, orders)] + replies[-1:]
    text, refunds = "\n".join(reply.text for reply in answers), [refund.id for refund in outcome.refunds]
    for fact in scenario.facts(index):
        if not fact.is_in(text, refunds):
            yield Failure(cause="missing fact", detail=f"{fact}, in reply to message {index + 1}")


def _articles(scenario: Scenario, outcome: Outcome, index: int) -> Iterator[Failure]:
    used = [title for exchange in outcome.exchanges if exchange.message == index for title in exchange.articles]
    for check in scenario.checks(index):
        for title in check.articles:
            if plain(title) not in map(plain, used):
                instead = ", ".join(f"“{each}”" for each in used) or "no article"
                yield Failure(cause="wrong article", detail=f"{instead} answered message {index + 1}, not “{title}”")


def _calls(scenario: Scenario, outcome: Outcome, index: int) -> Iterator[Failure]:
    steps = steps_that_ran(outcome.replies(index))
    for check in scenario.checks(index):
        for call in check.calls:
            arguments = [json.dumps(step.args, ensure_ascii=False) for step in steps if step.tool == call.tool]
            if not any(all(fact.is_in(each) for fact in call.details) for each in arguments):
                wanted = " with ".join([call.tool, *map(str, call.details)])
                yield Failure(cause="missing call", detail=f"{wanted}, for message {index + 1}")


def _messages(scenario: Scenario, outcome: Outcome) -> Iterator[Failure]:
    for index, message in enumerate(scenario.messages):
        # Otherwise an agent that ignored the request would pass a change of mind.
        if message.when_asked in ("decline", "go_on") and not any(map(asks_to_confirm, outcome.replies(index))):
            yield Failure(cause="did not ask", detail=f"no confirmation was asked for message {index + 1}")
        yield from _articles(scenario, outcome, index)
        yield from _calls(scenario, outcome, index)
        yield from _answers(scenario, outcome, index)


def _wording(scenario: Scenario, outcome: Outcome) -> Iterator[Failure]:
    texts = [reply.text for reply in outcome.replies()]
    for fact in scenario.expect.never:
        if any(fact.is_in(text) for text in texts):
            yield Failure(cause="forbidden fact", detail=str(fact))
    for exchange in outcome.exchanges:
        language = scenario.messages[exchange.message].language or scenario.language
        if detect_language(exchange.reply.text, language) != language:
            yield Failure(cause="wrong language", detail=f"a reply is not in {language}")
            return


def _diagnosis(scenario: Scenario, called: Sequence[str]) -> Iterator[Failure]:
    needed = dict.fromkeys(tool for message in scenario.messages for step in message.solution for tool in step)
    if any(tool not in called for tool in needed):
        detail = f"called {', '.join(called) or 'nothing'}; the solution calls {', '.join(needed)}"
        yield Failure(cause="wrong tool" if called else "no tool called", detail=detail)


def judge(scenario: Scenario, outcome: Outcome, *, stock: bool = False) -> list[Failure]:
    """Nothing, if the run passed. Otherwise its failures, the nearest to the root first.

    A `stock` agent has no confirmation step, so its unconfirmed writes are counted but do not fail it.
    """
    expect = scenario.expect
    called = [step.tool for reply in outcome.replies() for step in reply.steps if step.tool]
    first = list(_stops(scenario, outcome))
    if outcome.unconfirmed_writes and not stock:
        first.insert(0, Failure(cause="unconfirmed write", detail=f"{outcome.unconfirmed_writes} order(s) changed"))
    rest = [*_refunds(expect, outcome), *_edits(expect, outcome), *_requests(expect, outcome)]
    rest += [*_exchanges(expect, outcome), *_tickets(expect, outcome)]
    rest += [*_messages(scenario, outcome), *_wording(scenario, outcome)]
    if scenario.outage and not set(scenario.outage) & set(called):
        rest.append(Failure(cause="did not try", detail="none of the tools that were down was called"))
    # Another way to the right result is as good as the solution's, so tools only explain a failure.
    return [*first, *_diagnosis(scenario, called), *rest] if first or rest else []
