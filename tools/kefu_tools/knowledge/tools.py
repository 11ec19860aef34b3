"""The tool that answers from the shop's help articles."""

import re
from collections.abc import Callable

from kefu_tools.contract.declare import ShopTool, Words, shop_tool
from kefu_tools.contract.references import LessonMatch
from kefu_tools.contract.results import Caller, Line, Result, Source
from kefu_tools.knowledge.base import Knowledge
from kefu_tools.knowledge.passages import sentences
from kefu_tools.knowledge.ranking import Hit
from kefu_tools.language import Language, say

_FIRST_SEARCH_SECONDS = 120  # It may have to fetch the model and embed the articles.
_MOST_LINES = 6
_SHORTEST_LINE, _LONGEST_GIST = 30, 150  # In bytes.
_STEP_NUMBER = re.compile(r"(?:^|[\n.:])\s*\d{1,2}\.$")


def _statements(text: str) -> list[str]:
    """A few runs of whole sentences. An abbreviation or the number of a step stays with what follows it."""
    least = max(_SHORTEST_LINE, len(text.encode()) // _MOST_LINES)
    runs: list[str] = []
    for sentence in sentences(text):
        unfinished = runs and (sentence.lstrip()[:1].islower() or _STEP_NUMBER.search(runs[-1]))
        if runs and (unfinished or len(runs[-1].encode()) < least or not sentence.strip()):
            runs[-1] += sentence
        else:
            runs.append(sentence)
    return [run.strip() for run in runs]


def _gist(text: str) -> str:
    whole = " ".join(text.split()).encode()
    return whole[:_LONGEST_GIST].decode(errors="ignore") + "…" * (len(whole) > _LONGEST_GIST)


def _citation(hit: Hit) -> str:
    """A customer is given an article's link or its title, and never the name of a file."""
    if hit.source.startswith(("http://", "https://")):
        return hit.source.split()[0]
    return hit.title


def _lines(hits: list[Hit], language: Language) -> list[Line]:
    """One answer sentence by sentence, or the answers to several questions, each whole under its title."""
    if len(hits) > 1 or len(statements := _statements(hits[0].text)) == 1:
        cited = [say(language, "knowledge.cited", text=hit.text, source=_citation(hit)) for hit in hits]
        gists = [hit.title if len(hits) > 1 else f"{hit.title}: {hit.text}" for hit in hits]
        return [Line(text=text, gist=_gist(gist)) for text, gist in zip(cited, gists, strict=True)]
    source = say(language, "knowledge.cited", text="", source=_citation(hits[0])).strip()
    # The first sentence is usually the answer, and the others make little sense without it.
    quoted = [Line(text=statement, gist=_gist(statement), always=not at) for at, statement in enumerate(statements)]
    return [*quoted, Line(text=source, gist="source", always=True)]


def knowledge_tools(
    knowledge: Knowledge, lesson_like: Callable[[Caller, str], LessonMatch | None] = lambda caller, query: None
) -> list[ShopTool]:
    """For a query that is surely like one of the owner's lessons, that lesson's article is searched for."""

    @shop_tool()
    def search_knowledge(caller: Caller, query: Words) -> Result:
        """Search the shop's help articles: policies, returns, delivery times, membership, payment, troubleshooting."""
        if (lesson := lesson_like(caller, query)) and lesson.is_sure and knowledge.own_question(query) is None:
            query = lesson.article or query
        hits = knowledge.search(query, language=caller.language)
        if not hits:
            return Result(outcome="not_found", text=say(caller.language, "knowledge.not_found"))
        if choices := tuple(hit.choice for hit in hits if hit.choice):
            question = say(caller.language, "knowledge.which", first=choices[0], second=choices[1])
            data = {"ask": question, "then": "Search for the title that the customer picks."}
            return Result(data=data, text=question, ends="needs_input", choices=choices)
        cited = [
            say(caller.language, "knowledge.cited", text=hit.text, source=_citation(hit)) for hit in hits if hit.leads
        ]
        return Result(
            data={"passages": [{"title": hit.title, "text": hit.text, "source": hit.source} for hit in hits]},
            text="\n".join(cited),
            lines=tuple(_lines([hit for hit in hits if hit.leads], caller.language)),
            sources=tuple(Source(kind="knowledge", ref=hit.source, at=hit.saved_at, title=hit.title) for hit in hits),
        )

    search_knowledge.timeout = _FIRST_SEARCH_SECONDS
    return [search_knowledge]
