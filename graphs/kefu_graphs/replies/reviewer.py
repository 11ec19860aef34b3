"""The reviewer: a second model call, which judges each sentence of a draft against the evidence."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from langchain_core.runnables import Runnable

from kefu_graphs.outcomes import Review
from kefu_graphs.phrases import say
from kefu_graphs.replies.evidence import Evidence
from kefu_graphs.replies.figures import sentences
from kefu_graphs.replies.review_records import review_records
from kefu_graphs.replies.tracing import Traced
from kefu_graphs.strategies.parsing.markup import starts_with_untagged_reasoning, visible
from kefu_tools.language import show_date, show_weekday

# How many characters the reviewer is shown. The embedded model reads tens of tokens a second, so it gets few.
_RECORD_CHARACTERS = 40_000
_CUSTOMER_CHARACTERS = 4_000
_EMBEDDED_RECORD_CHARACTERS = 2_000
_EMBEDDED_CUSTOMER_CHARACTERS = 300
_MOST_SENTENCES = 40
_LONGEST_LINE = 500

# One line of the answer, such as `2 false: no e-mail was sent`, in any Markdown.
_VERDICT_LINE = re.compile(
    r"[\s*`-]*(?P<number>\d{1,3})[\s*.:)-]+"
    r"(?P<verdict>true|false)\b[\s*`.]*"
    r"(?:[:：,(—–-]\s*(?P<reason>.*))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ReviewCall:
    """The request that puts one draft to the reviewer. Send `messages` to `model`, and give its answer to `read`."""

    model: Runnable[Any, AIMessage]
    messages: list[BaseMessage]
    sentences: list[str]

    def read(self, answer: AIMessage) -> tuple[Review, str]:
        """Return the review, which is stored and so quotes nothing, and the advice for a rewrite."""
        rejected = _rejected_sentences(str(answer.text), len(self.sentences))
        if rejected is None:
            return Review(passed=False, reason=say("en", "review.unreadable")), say("en", "review.try_again")
        if not rejected:
            return Review(passed=True), ""

        findings = []
        for number, why in rejected.items():
            finding = _quoted(self.sentences[number - 1])
            if why:
                finding += f" ({why})"
            findings.append(finding)
        reason = say("en", "review.rejected", numbers=", ".join(map(str, rejected)), count=len(self.sentences))
        return Review(passed=False, reason=reason), say("en", "review.advice", found="; ".join(findings))


def review_call(
    reviewer: BaseChatModel, draft: str, evidence: Evidence, traced: Traced, writes: Sequence[str] = ()
) -> ReviewCall:
    """Build the request that has `reviewer` judge a draft.

    Args:
        traced: What `trace` found in that draft.
        writes: The descriptions of the tools that change something, from which the model knows what is possible.
    """
    embedded = getattr(reviewer, "_llm_type", "") == "kefu-embedded"  # A wrapped model may have no type.
    draft_sentences = _split_draft(draft)
    records = review_records(evidence, embedded=embedded)
    if embedded:
        records = _newest_that_fit(records, _EMBEDDED_RECORD_CHARACTERS)
        customer_words = _newest_that_fit(evidence.customer_words[-2:], _EMBEDDED_CUSTOMER_CHARACTERS)
    else:
        records = _newest_that_fit(records, _RECORD_CHARACTERS)
        customer_words = _newest_that_fit(evidence.customer_words, _CUSTOMER_CHARACTERS)
    notes = _notes(evidence, traced, embedded=embedded)

    instructions = _instructions(writes, embedded=embedded)
    case = _case_text(customer_words, records, draft_sentences, notes, records_first=not embedded)
    messages = [*instructions, HumanMessage(case)]
    if not embedded:
        return ReviewCall(reviewer, messages, draft_sentences)
    grammar = _verdict_grammar(len(draft_sentences))
    constrained = reviewer.bind(grammar=grammar, prefix_messages=len(instructions), temperature=0)
    return ReviewCall(constrained, messages, draft_sentences)


def _split_draft(draft: str) -> list[str]:
    """The sentences to judge. In a very long draft, the last of them holds all the rest."""
    parts = sentences(draft)
    if len(parts) <= _MOST_SENTENCES:
        return parts
    last = _MOST_SENTENCES - 1
    return [*parts[:last], " ".join(parts[last:])]


def _instructions(writes: Sequence[str], *, embedded: bool) -> list[BaseMessage]:
    """The role and the worked examples. They are the same for every review, so that a prefix cache holds them."""
    role = say("en", "review.role")
    if not embedded:
        role += say("en", "review.with_reasons") + say("en", "review.in_order")
        if writes:
            role += say("en", "review.writes", writes=_quoted([each[:_LONGEST_LINE] for each in writes]))
    messages: list[BaseMessage] = [SystemMessage(role)]
    for example in say.entry("en", "review.examples"):
        case = _case_text([example["customer"]], example["records"], example["reply"], records_first=not embedded)
        messages.append(HumanMessage(case))
        messages.append(AIMessage("\n".join(_numbered(example["verdicts"]))))
    return messages


def _newest_that_fit(texts: Sequence[str], characters: int) -> list[str]:
    """The last texts that fit in so many characters, in order, each once. The oldest of them may be cut."""
    kept = []
    for text in dict.fromkeys(reversed(texts)):
        if characters <= 0:
            break
        kept.append(text[:characters])
        characters -= len(text)
    return kept[::-1]


def _notes(evidence: Evidence, traced: Traced, *, embedded: bool) -> list[str]:
    """The lines after the records: today's date, and what tracing the draft's figures found."""
    today = evidence.now.date()
    notes = [say("en", "review.today", weekday=show_weekday(today, "en"), date=show_date(today, "en"))]
    if embedded:  # It was shown no data, so it needs the fields that the draft drew on.
        fields = dict.fromkeys(fact.field for _, fact in traced.used if fact.field)
        notes += [f"- {_quoted(field)}" for field in fields]
    if traced.problems:
        doubtful = [problem.text for problem in traced.problems]
        notes.append(say("en", "review.doubts", figures=_quoted(doubtful)))
    return notes


def _case_text(
    customer_words: Sequence[str],
    records: Sequence[str],
    reply: Sequence[str],
    notes: Sequence[str] = (),
    *,
    records_first: bool,
) -> str:
    """One case for the reviewer: the records, what the customer said, and the reply's numbered sentences.

    The records are the longest part, and mostly grow at their end. Put first, they are read from a prefix cache.
    """
    said = [say("en", "review.customer", words=_quoted(words)) for words in customer_words]
    listed = [say("en", "review.no_records")]
    if records:
        listed = [say("en", "review.records"), *(f"- {_quoted(record)}" for record in records)]
    lines = listed + said if records_first else said + listed
    return "\n".join([*lines, *notes, say("en", "review.reply"), *_numbered(reply)])


def _verdict_grammar(count: int) -> str:
    """A llama.cpp grammar that allows only `1 true`, `2 false` and so on, one line for each sentence."""
    lines = [f'"{number} " ("true" | "false")' for number in range(1, count + 1)]
    return "root ::= " + ' "\\n" '.join(lines)


def _rejected_sentences(answer: str, count: int) -> dict[int, str] | None:
    """The number of each false sentence, with the reason. None unless the answer judges each sentence, in order."""
    answer = visible(answer)
    lines = [line for line in answer.splitlines() if line.strip("` \t")]
    if starts_with_untagged_reasoning(answer):
        lines = lines[-count:]
    if len(lines) != count:
        return None
    rejected = {}
    for number, line in enumerate(lines, 1):
        found = _VERDICT_LINE.fullmatch(line[:_LONGEST_LINE])
        if not found or int(found["number"]) != number:
            return None
        if found["verdict"].lower() == "false":
            rejected[number] = found["reason"] or ""
    return rejected


def _numbered(values: Iterable[object]) -> list[str]:
    return [f"{number} {_quoted(value)}" for number, value in enumerate(values, 1)]


def _quoted(value: object) -> str:
    """A value as JSON on one line, so that no text can pass for a part of the prompt."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
