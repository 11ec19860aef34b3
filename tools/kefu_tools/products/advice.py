"""The answers of the product tools: a plain listing, or a verdict on which variant meets the customer's conditions."""

from collections.abc import Sequence

from kefu_tools.contract.results import Result
from kefu_tools.products.judging import Candidate
from kefu_tools.products.showing import Showing

MAX_SHOWN = 6


def _result(showing: Showing, shown: Sequence[Candidate], lines: list[str], total: int) -> Result:
    left_out = total - len(shown)
    return Result(
        data={"offers": [showing.data(candidate) for candidate in shown]} | ({"more": left_out} if left_out else {}),
        text="\n".join([*lines, showing.say("more", count=left_out)] if left_out else lines),
        card=showing.card(shown[0]) if total == 1 else None,
        sources=showing.sources(shown),
    )


def listing(showing: Showing, candidates: Sequence[Candidate], total: int) -> Result:
    """`total` counts the variants that matched, shown or not."""
    lines = [showing.line(candidate) for candidate in candidates]
    return _result(showing, candidates, [f"- {line}" for line in lines] if len(lines) > 1 else lines, total)


def verdict(showing: Showing, candidates: Sequence[Candidate], total: int) -> Result:
    """`candidates` are ranked. One that misses only a preference is offered as a compromise, never as a fit."""
    shown = candidates[:MAX_SHOWN]
    best = shown[0]
    chosen = [] if best.having("missed") else [best]
    lines = [showing.line(best, f"verdict.{best.fit}") if chosen else showing.say("verdict.none")]
    if best.fit in ("sold_out", "misses_preference"):
        for compromise in [c for c in shown if c.fit == "misses_preference" and not c.offer.sold_out][:1]:
            chosen.append(compromise)
            lines.append(showing.line(compromise, "verdict.compromise"))
    if others := [candidate for candidate in shown if candidate not in chosen]:
        lines += [showing.say("verdict.others")] if chosen else []
        lines += [f"- {showing.shortfall(c) if c.having('missed') else showing.line(c)}" for c in others]
    result = _result(showing, shown, lines, total)
    if best.fit == "sold_out":
        return result.model_copy(
            update={"text": f"{result.text}\n{showing.say('verdict.wait')}", "ends": "needs_input"}
        )
    return result.model_copy(update={"card": None if best.having("missed") else showing.card(best)})
