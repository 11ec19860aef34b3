"""All the evidence for one reply, searched newest first and read only as far as the search goes."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from kefu_graphs.replies.grounding.facts import Fact, Owner, Sheet, data_sheet, moment_facts, text_sheet
from kefu_graphs.replies.grounding.figures import Figure, Kind, id_key, link_key
from kefu_graphs.replies.grounding.sentences import read
from kefu_tools.contract.results import Result

Scope = frozenset[Owner]


@dataclass(frozen=True)
class Evidence:
    """What a reply may draw on. Both sequences run from oldest to newest, and `now` is in the shop's time zone."""

    results: Sequence[Result]
    customer_words: Sequence[str]
    now: datetime


class Entry:
    """One result, with its facts read on first use."""

    def __init__(self, result: Result, now: datetime) -> None:
        self.result = result
        self._zone = now.tzinfo

    @cached_property
    def sheet(self) -> Sheet:
        data = json.dumps(self.result.data, ensure_ascii=False, default=str, skipkeys=True)
        return data_sheet(data, self._zone)

    def facts(self) -> Iterator[Fact]:
        """The text mostly repeats the data and costs more to read, so it comes after."""
        yield from self.sheet.facts
        yield from self._other_facts

    @cached_property
    def _other_facts(self) -> list[Fact]:
        facts = text_sheet(self.result.text, self.sheet, self._zone).facts
        for source in self.result.sources:
            facts += moment_facts(Figure("date", instant=source.at.astimezone(self._zone), role="source"))
            facts.append(Fact(Figure("id", unit=id_key(source.ref))))
            facts.append(Fact(Figure("link", unit=link_key(source.url or source.ref))))
        return facts

    def comes_from(self, kind: str) -> bool:
        return any(source.kind == kind for source in self.result.sources)


def in_scope(owner: Owner | None, scope: Scope) -> bool:
    """A fact of one order says nothing of another, and likewise for products."""
    return owner is None or owner in scope or all(other.is_order != owner.is_order for other in scope)


class Lookup:
    def __init__(self, evidence: Evidence) -> None:
        self.now = evidence.now
        self.today = evidence.now.date()
        self.customer_words = evidence.customer_words
        # A question to the customer is in the model's own words.
        self.entries = [
            Entry(result, evidence.now)
            for result in reversed(evidence.results)
            if result.outcome != "invalid" and (result.ends != "needs_input" or result.sources)
        ]

    def facts(self, *kinds: Kind, scope: Scope = frozenset()) -> Iterator[tuple[Fact, Entry]]:
        for entry in self.entries:
            for fact in entry.facts():
                if fact.figure.kind in kinds and in_scope(fact.owner, scope):
                    yield fact, entry

    def said(self, *kinds: Kind) -> Iterator[Figure]:
        """The customer's own figures."""
        for words in reversed(self.customer_words):
            yield from (figure for sentence in read(words) for figure in sentence.figures if figure.kind in kinds)

    def order_of(self, figure: Figure) -> Owner | None:
        """The order that an id stands for. One that only the customer or a failed lookup named stands for itself."""
        for entry in self.entries:
            if owner := entry.sheet.names.get(figure.unit):
                return owner
        found = (entry for fact, entry in self.facts("id") if fact.figure.unit == figure.unit)
        if len(figure.unit) < 4 or any(entry.result.outcome in ("ok", "refused") for entry in found):
            return None
        return Owner(True, figure.unit)

    @property
    def topic(self) -> str:
        """After a result that is a refund and nothing else, "it" is that refund."""
        sources = self.entries[0].result.sources if self.entries else ()
        return "refund" if {source.kind for source in sources} - {"ticket"} == {"ledger"} else ""

    @cached_property
    def with_variants(self) -> list[Sheet]:
        return [entry.sheet for entry in self.entries if "'variant" in repr(entry.result.data)]
