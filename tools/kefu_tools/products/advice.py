"""The answers of the product tools: a plain listing, or a verdict on which variant meets the customer's conditions."""

from collections.abc import Sequence

from kefu_tools.contract.results import Line, Result
from kefu_tools.products.judging import Candidate
from kefu_tools.products.showing import Showing

MAX_SHOWN = 6


def _result(showing: Showing, shown: Sequence[Candidate], lines: list[Line], text: list[str], total: int) -> Result:
    left_out = total - len(shown)
    more = [showing.caveat("more", count=left_out)] if left_out else []
    return Result(
        data={"offers": [showing.data(candidate) for candidate in shown]} | ({"more": left_out} if left_out else {}),
        text="\n".join([*text, *(line.text for line in more)]),
        lines=(*lines, *more),
        card=showing.card(shown[0]) if total == 1 else None,
        sources=showing.sources(shown),
    )


def listing(showing: Showing, candidates: Sequence[Candidate], total: int) -> Result:
    """`total` counts the variants that matched, shown or not."""
    lines = [showing.line(candidate) for candidate in candidates]
    return _result(showing, candidates, lines, ["- " * (len(lines) > 1) + line.text for line in lines], total)


def verdict(showing: Showing, candidates: Sequence[Candidate], total: int) -> Result:
    """`candidates` are ranked. One that misses only a preference is offered as a compromise, never as a fit."""
    shown = candidates[:MAX_SHOWN]
    best = shown[0]
    chosen = [] if best.having("missed") else [best]
    advice = [showing.line(best, best.fit) if chosen else showing.caveat("none")]
    if best.fit in ("sold_out", "misses_preference"):
        for compromise in [c for c in shown if c.fit == "misses_preference" and not c.offer.sold_out][:1]:
            chosen.append(compromise)
            advice.append(showing.line(compromise, "compromise"))
    others = [showing.shortfall(c) if c.having("missed") else showing.line(c) for c in shown if c not in chosen]
    heading = [showing.say("verdict.others")] if chosen and others else []
    text = [*(line.text for line in advice), *heading, *(f"- {line.text}" for line in others)]
    result = _result(showing, shown, advice + others, text, total)
    if best.fit == "sold_out":
        wait = showing.caveat("wait")
        return result.model_copy(
            update={"text": f"{result.text}\n{wait.text}", "lines": (*result.lines, wait), "ends": "needs_input"}
        )
    return result.model_copy(update={"card": None if best.having("missed") else showing.card(best)})
