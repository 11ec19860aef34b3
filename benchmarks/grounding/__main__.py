"""Measure the configured model as the reviewer, beside `checked` and blocking nothing, on a seeded sample of replies.

The reviewer is `replies.reviewer`, or else the agent's model. Each verdict is saved, so a run that is stopped goes on.
"""

import argparse
import hashlib
import json
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel

from benchmarks.grounding.corpus import Case, cases
from kefu.models.load import load_model
from kefu.settings import load_settings
from kefu_graphs.outcomes import Usage
from kefu_graphs.phrases import say
from kefu_graphs.replies.figures import figures
from kefu_graphs.replies.reviewer import review_call
from kefu_graphs.replies.tracing import trace

Row = dict[str, Any]


def sample(size: int, seed: int) -> list[Case]:
    """Half right and half wrong. Neighbours share their evidence, which a local model then reads once."""
    pool, rng, chosen = list(cases("everyday", "wording")), random.Random(seed), []
    for label in (True, False):
        alike = [case for case in pool if case.is_right == label]
        chosen += rng.sample(alike, min(size // 2, len(alike)))
    return sorted(chosen, key=lambda case: (case.situation, case.language))


def _key(case: Case, name: str) -> str:
    """A saved verdict holds for one model, prompt and reply."""
    asked = json.dumps([name, say.entry("en", "review"), case.situation, case.written])
    return hashlib.sha256(asked.encode()).hexdigest()[:16]


def _reviewed(case: Case, reviewer: BaseChatModel) -> Row:
    """As the checker does it, except that a reviewer's failure ends the run and is not counted."""
    traced = trace(case.reply, case.evidence)
    if any(problem.exact for problem in traced.problems):
        return {"blocked": True, "reason": "exact"}
    call, start = review_call(reviewer, case.reply, case.evidence, traced), time.monotonic()
    answer = call.model.invoke(call.messages)
    review, used = call.read(answer)[0], Usage.of(answer)
    cost = {"read": used.input_tokens - used.cached_tokens, "written": used.output_tokens}
    return {
        "blocked": not review.passed,
        "reason": review.reason,
        **cost,
        "seconds": round(time.monotonic() - start, 1),
    }


def measure(chosen: Sequence[Case], reviewer: BaseChatModel, name: str, saved: Path) -> list[Row]:
    lines = saved.read_text(encoding="utf-8").split("\n")[:-1] if saved.exists() else []
    rows = {row["key"]: row for row in map(json.loads, lines)}
    for number, case in enumerate(chosen, 1):
        if (key := _key(case, name)) not in rows:
            rows[key] = {"key": key, "reply": case.written, "right": case.is_right, **_reviewed(case, reviewer)}
            draft = saved.with_suffix(".part")
            draft.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows.values()), "utf-8")
            draft.replace(saved)
            print(
                f"{number}/{len(chosen)} {'blocked' if rows[key]['blocked'] else 'passed'}: {case.written!r}",
                flush=True,
            )
    return [rows[_key(case, name)] for case in chosen]


def _report(chosen: Sequence[Case], blocked: dict[str, list[bool]]) -> None:
    groups: dict[str, Callable[[Case], bool]] = {
        "Wrong, with a figure": lambda case: not case.is_right and bool(figures(case.reply)),
        "Wrong, with none": lambda case: not case.is_right and not figures(case.reply),
        "Right": lambda case: case.is_right,
    }
    print(f"{'Replies blocked':24}" + "".join(f"{group:>22}" for group in groups))
    for way, verdicts in blocked.items():
        counts = ([stop for case, stop in zip(chosen, verdicts, strict=True) if has(case)] for has in groups.values())
        print(f"{way:24}" + "".join(f"{f'{sum(each)} of {len(each)}':>22}" for each in counts))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.grounding", description=__doc__)
    parser.add_argument("--model", help="the reviewer, in place of the configured one")
    parser.add_argument("--size", type=int, default=100, help="of the sample")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--saved", type=Path, default=Path("reviews.jsonl"), help="the file of verdicts so far")
    parser.add_argument("--tuning", action="store_true", help="the few replies that are kept for trying a prompt")
    parser.add_argument("--no-reviewer", action="store_true", help="only `checked`, with no model")
    options = parser.parse_args(arguments)
    chosen = list(cases("tuning")) if options.tuning else sample(options.size, options.seed)
    blocked = {"block nothing": [False] * len(chosen)}
    blocked["checked"] = [bool(trace(case.reply, case.evidence).problems) for case in chosen]
    if not options.no_reviewer:
        settings = load_settings()
        name = options.model or str(settings.replies.reviewer or settings.model or "")
        rows = measure(chosen, load_model(settings.model_copy(update={"model": name})), name, options.saved)
        blocked[f"reviewed {name}"] = [row["blocked"] for row in rows]
        calls = [row for row in rows if "seconds" in row]
        read, written, seconds = (
            sum(row[cost] for row in calls) / len(calls) for cost in ("read", "written", "seconds")
        )
        print(f"{len(calls)} reviews. Means: {read:.0f} tokens read anew, {written:.0f} written, {seconds:.1f} s")
    _report(chosen, blocked)


if __name__ == "__main__":
    main()
