"""Trace each figure and claim of a reply, and report those that lead nowhere and the sources of the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from kefu_graphs.replies.grounding.actions import trace_claim
from kefu_graphs.replies.grounding.amounts import trace_id, trace_link, trace_quantity
from kefu_graphs.replies.grounding.claims import STATES, claims_in
from kefu_graphs.replies.grounding.evidence import Entry, Evidence, Lookup
from kefu_graphs.replies.grounding.figures import id_key, link_key
from kefu_graphs.replies.grounding.scopes import Scopes
from kefu_graphs.replies.grounding.sentences import Sentence, read
from kefu_graphs.replies.grounding.spans import trace_span
from kefu_graphs.replies.grounding.times import Trace, trace_moment
from kefu_graphs.replies.grounding.variants import mixed_variants
from kefu_tools.contract.results import Source

ProblemKind = Literal["id", "link", "amount", "number", "date", "duration", "variant", "action", "state"]


@dataclass(frozen=True)
class Problem:
    """`text` is the part of the reply that nothing supports, with its numbers in digits."""

    kind: ProblemKind
    text: str


@dataclass(frozen=True)
class Verdict:
    problems: tuple[Problem, ...]
    sources: tuple[Source, ...]


def check(reply: str, evidence: Evidence) -> Verdict:
    sentences, lookup = read(reply), Lookup(evidence)
    scopes = Scopes(sentences, lookup)
    problems = [Problem("variant", text) for text in mixed_variants(sentences, lookup)]
    drawn: dict[Source, dict[str, None]] = {}
    for kind, text, trace in _traces(reply, sentences, lookup, scopes):
        if trace is False:
            problems.append(Problem(kind, text))
        elif isinstance(trace, Entry):
            for source in _sources(kind, text, trace):
                drawn.setdefault(source, {})[text] = None
    sources = tuple(source.model_copy(update={"facts": tuple(facts)}) for source, facts in drawn.items())
    return Verdict(tuple(dict.fromkeys(problems)), sources)


def _traces(
    reply: str, sentences: Sequence[Sentence], lookup: Lookup, scopes: Scopes
) -> Iterator[tuple[ProblemKind, str, Trace]]:
    stated = [figure for sentence in sentences for figure in sentence.figures]
    for sentence in sentences:
        moments = {moment[0].start: moment for moment in sentence.moments}
        for clause in sentence.clauses:
            for figure in clause.figures:
                scope = scopes.of_figure(figure, clause)
                if moment := moments.get(figure.start):
                    each = (len(moments) == 1 and scopes.each_of(clause)) or [scope]
                    traces = [trace_moment(moment, clause, lookup, one) for one in each]
                    yield "date", sentence.text[figure.start : moment[-1].end], all(traces) and traces[0]
                elif figure.kind == "span":
                    yield "duration", figure.text, trace_span(figure, clause, lookup, scope)
                elif figure.kind == "link":
                    yield "link", figure.text, trace_link(figure, lookup)
                elif figure.kind == "id":
                    yield "id", figure.text, trace_id(figure, clause, lookup, scope)
                elif figure.kind in ("money", "rate", "measure", "number"):
                    kind: ProblemKind = "amount" if figure.kind in ("money", "rate") or figure.role else "number"
                    yield kind, figure.text, trace_quantity(figure, clause, stated, lookup, scope)
    for claim in claims_in(reply, lookup.topic):
        kind = "state" if claim.kind in (*STATES, "not_found", "absent") else "action"
        yield kind, claim.clause.text.strip(" ,;.。"), trace_claim(claim, reply, lookup, scopes)


def _sources(kind: ProblemKind, text: str, entry: Entry) -> Sequence[Source]:
    """An id or a link picks its own source, and an action the ledger's. Other facts go to all of the result's."""
    sources = entry.result.sources
    if kind == "action":
        own = [source for source in sources if source.kind in ("ledger", "ticket")]
    else:
        own = [one for one in sources if id_key(one.ref) == id_key(text) or link_key(one.url or "") == link_key(text)]
    return own or sources
