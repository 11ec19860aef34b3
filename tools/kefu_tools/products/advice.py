"""The answers of the product tools: a plain listing, or a verdict on which variant meets the customer's conditions."""

from collections.abc import Sequence

from kefu_tools.contract.results import Line, Result
from kefu_tools.contract.shortening import page_of
from kefu_tools.products.catalog import Catalog
from kefu_tools.products.judging import Candidate, quoted
from kefu_tools.products.showing import Showing

MAX_SHOWN = 6


def _result(
    showing: Showing, shown: Sequence[Candidate], lines: list[Line], text: list[str], left_out: int, page: int
) -> Result:
    """`left_out` counts the variants on later pages."""
    more = [showing.caveat("more", count=left_out)] if left_out > 0 else []
    paging = {"more": left_out, "next_page": page + 1} if more else {}
    return Result(
        data={"offers": [showing.data(candidate) for candidate in shown]} | paging,
        text="\n".join([*text, *(line.text for line in more)]),
        lines=(*lines, *more),
        card=showing.card(shown[0]) if len(shown) == page == 1 else None,
        sources=showing.sources(shown),
    )


def _line(showing: Showing, candidate: Candidate) -> Line:
    return showing.shortfall(candidate) if candidate.having("missed") else showing.line(candidate)


def listing(showing: Showing, catalog: Catalog, candidates: Sequence[Candidate], page: int, size: int) -> Result:
    """One page of the candidates, at their current offers."""
    shown = quoted(catalog, page_of(candidates, page, size)[0])
    lines = [_line(showing, candidate) for candidate in shown]
    text = ["- " * (len(lines) > 1) + line.text for line in lines]
    return _result(showing, shown, lines, text, len(candidates) - page * size, page)


def verdict(showing: Showing, candidates: Sequence[Candidate]) -> Result:
    """`candidates` are ranked. One that misses only a preference is offered as a compromise, never as a fit."""
    shown = candidates[:MAX_SHOWN]
    best = shown[0]
    chosen = [] if best.having("missed") else [best]
    advice = [showing.line(best, best.fit) if chosen else showing.caveat("none")]
    if best.fit in ("sold_out", "misses_preference"):
        for compromise in [c for c in shown if c.fit == "misses_preference" and not c.offer.sold_out][:1]:
            chosen.append(compromise)
            advice.append(showing.line(compromise, "compromise"))
    others = [_line(showing, candidate) for candidate in shown if candidate not in chosen]
    heading = [showing.say("verdict.others")] if chosen and others else []
    text = [*(line.text for line in advice), *heading, *(f"- {line.text}" for line in others)]
    result = _result(showing, shown, advice + others, text, len(candidates) - len(shown), page=1)
    if best.fit == "sold_out":
        wait = showing.caveat("wait")
        return result.model_copy(
            update={"text": f"{result.text}\n{wait.text}", "lines": (*result.lines, wait), "ends": "needs_input"}
        )
    return result.model_copy(update={"card": None if best.having("missed") else showing.card(best)})
