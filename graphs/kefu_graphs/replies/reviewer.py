"""A second model call, which judges each sentence of a draft against the evidence."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from langchain_core.runnables import Runnable

from kefu_graphs.outcomes import Review
from kefu_graphs.phrases import say
from kefu_graphs.replies.evidence import Evidence
from kefu_graphs.replies.figures import sentences
from kefu_graphs.replies.tracing import Traced
from kefu_tools.contract.results import Result
from kefu_tools.language import show_date, show_weekday

# Characters of records, the newest first. A CPU reads tens of tokens a second.
_ROOM, _ROOM_ON_A_CPU = 40_000, 2_000
_MOST_SENTENCES = 40
_VERDICT = re.compile(r"[\s*`-]*(\d{1,3})[\s*.:)-]+(true|false)\b[\s*`.]*(?:[:：,(—–-]\s*(.*))?", re.IGNORECASE)


def _quoted(value: object) -> str:
    """On one line, so that no text can pass for a part of the prompt."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def _case(customer: Sequence[str], records: Sequence[str], reply: Sequence[str], notes: Iterable[str] = ()) -> str:
    lines = [say("en", "review.customer", words=_quoted(words)) for words in customer]
    lines += [say("en", "review.records" if records else "review.no_records"), *(f"- {_quoted(r)}" for r in records)]
    lines += [*notes, say("en", "review.reply"), *(f"{n} {_quoted(text)}" for n, text in enumerate(reply, 1))]
    return "\n".join(lines)


def _opening(*, on_cpu: bool) -> list[BaseMessage]:
    """The same for every review, so that it is read once."""
    role = say("en", "review.role") + ("" if on_cpu else say("en", "review.with_reasons"))
    messages: list[BaseMessage] = [SystemMessage(role)]
    for example in say.entry("en", "review.examples"):
        verdicts = "\n".join(f"{n} {_quoted(verdict)}" for n, verdict in enumerate(example["verdicts"], 1))
        messages += [HumanMessage(_case([example["customer"]], example["records"], example["reply"]))]
        messages += [AIMessage(verdicts)]
    return messages


def _records(results: Sequence[Result], *, on_cpu: bool) -> Iterator[str]:
    """The newest first. On a CPU, data is left out where the result's text tells it."""
    for result in reversed(results):
        if result.data and not (on_cpu and (result.text or result.proposal)):
            yield _quoted(result.data).replace('"', "'")
        if result.proposal:
            yield say("en", "review.proposed", summary=result.proposal.summary)
        elif result.outcome == "unavailable":
            yield say("en", "review.failed")
        elif result.text:
            yield result.text


def _fitting(records: Iterable[str], room: int) -> list[str]:
    kept = []
    for record in dict.fromkeys(records):
        if room > 0:
            kept.append(record[:room])
        room -= len(record)
    return kept[::-1]


@dataclass(frozen=True)
class ReviewCall:
    """One draft as it is put to the reviewer, and how the answer is read."""

    model: Runnable[Any, AIMessage]
    messages: list[BaseMessage]
    sentences: list[str]

    def read(self, answer: AIMessage) -> tuple[Review, str]:
        """The review, which is stored and so quotes nothing, and the advice for a rewrite."""
        lines = str(answer.text).rpartition("</think>")[2].splitlines()
        verdicts = [_VERDICT.fullmatch(line[:500]) for line in lines if line.strip("` \t")]
        if [int(found[1]) if found else 0 for found in verdicts] != list(range(1, len(self.sentences) + 1)):
            return Review(passed=False, reason=say("en", "review.unreadable")), say("en", "review.try_again")
        false = {int(found[1]): found[3] for found in verdicts if found and found[2].lower() == "false"}
        if not false:
            return Review(passed=True), ""
        reason = say("en", "review.rejected", numbers=", ".join(map(str, false)), count=len(self.sentences))
        quoted = (_quoted(self.sentences[n - 1]) + (f" ({why})" if why else "") for n, why in false.items())
        return Review(passed=False, reason=reason), say("en", "review.advice", found="; ".join(quoted))


def review_call(reviewer: BaseChatModel, draft: str, evidence: Evidence, traced: Traced) -> ReviewCall:
    on_cpu, today = reviewer._llm_type == "kefu-embedded", evidence.now.date()
    parts = sentences(draft)
    parts[_MOST_SENTENCES - 1 :] = filter(None, [" ".join(parts[_MOST_SENTENCES - 1 :])])
    records = _fitting(_records(evidence.results, on_cpu=on_cpu), _ROOM_ON_A_CPU if on_cpu else _ROOM)
    notes = [say("en", "review.today", weekday=show_weekday(today, "en"), date=show_date(today, "en"))]
    if on_cpu:
        notes += [f"- {_quoted(field)}" for field in dict.fromkeys(fact.field for _, fact in traced.used) if field]
    if traced.problems:
        notes += [say("en", "review.doubts", figures=_quoted([problem.text for problem in traced.problems]))]
    customer = _fitting(reversed(evidence.customer_words[-2 if on_cpu else 0 :]), 300 if on_cpu else 4_000)
    opening = _opening(on_cpu=on_cpu)
    messages = [*opening, HumanMessage(_case(customer, records, parts, notes))]
    if not on_cpu:
        return ReviewCall(reviewer, messages, parts)
    grammar = "root ::= " + ' "\\n" '.join(f'"{n} " ("true" | "false")' for n in range(1, len(parts) + 1))
    return ReviewCall(reviewer.bind(grammar=grammar, prefix_messages=len(opening), temperature=0), messages, parts)
