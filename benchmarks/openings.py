"""Play opening messages that people wrote on the configured model and strategy, and score the labels of the replies.

    python -m benchmarks.openings play replies.jsonl     # outside the project; the same command resumes
    python -m benchmarks.openings score labels.jsonl     # the same lines, each with its `label` filled in

The sample is fixed, and is not for tuning: `--tuning` plays the other messages. docs/comparing.md has the labels.
"""

import argparse
import hashlib
import json
import re
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kefu.comparison.scenario import Expect, Message, Scenario
from kefu.comparison.shops import Shops
from kefu.comparison.statistics import wilson
from kefu.models.load import load_model
from kefu.settings import Settings, load_settings
from kefu_tools.contract.errors import DataError, KefuError, ModelError

Line = dict[str, Any]

PROJECT = Path(__file__).resolve().parents[1]
MESSAGES = PROJECT.parent / "shared" / "messages" / "openings-en.jsonl"
SAMPLE_SIZE = 60
TARGET = 0.85
GOOD = ("helps", "asks")
LABELS = (*GOOD, "beside", "unhelpful", "wrong")
_SEED = "openings-1"
# The source replaced names and numbers by placeholders. These fit the demo shop.
_FILLERS = {"name": "Alex Chen", "username": "alexc", "order": "70002", "product": "power bank", "amount": "40"}
_SHOP = Scenario(id="openings", language="en", messages=(Message(say="Hello"),), expect=Expect())


def read_lines(path: Path) -> list[Line]:
    lines = []
    for number, text in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        try:
            lines += [{"id": (line := json.loads(text))["id"]} | line] if text.strip() else []
        except (ValueError, KeyError, TypeError):
            raise DataError(f"{path}, line {number}, is not a JSON object with an id. Mend or delete it.") from None
    return lines


def choose(messages: Sequence[Line], *, tuning: bool) -> list[Line]:
    """Drawn by a digest of each id, so that neither the file's order nor Python's version changes the sample."""
    drawn = sorted(messages, key=lambda message: hashlib.sha256(f"{_SEED}:{message['id']}".encode()).digest())
    return drawn[:-SAMPLE_SIZE] if tuning else drawn[-SAMPLE_SIZE:]


def play(messages: Sequence[Line], out: Path, settings: Settings) -> None:
    """Each message opens a conversation in a fresh demo shop. Those that `out` already holds are passed over."""
    if out.resolve().is_relative_to(PROJECT):
        raise DataError(f"{out} is inside the project, and the messages must stay out of it.")
    setup = {"model": settings.model or "embedded", "strategy": settings.strategy}
    done = read_lines(out) if out.exists() else []
    if any(line.get(name) != value for line in done for name, value in setup.items()):
        raise DataError(f"{out} holds the replies of another model or strategy. Name another file.")
    left = [message for message in messages if message["id"] not in {line["id"] for line in done}]
    model = load_model(settings)
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="kefu-openings-") as folder:
        shops = Shops(Path(folder), settings)
        shops.prepare(_SHOP)
        for count, message in enumerate(left, 1):
            text = re.sub(r"\{(\w+)\}", lambda found: _FILLERS.get(found[1], found[1]), message["text"])
            with shops.open(_SHOP, model, strategy=settings.strategy) as agent:
                started = time.perf_counter()
                reply = agent.ask(text, customer=_SHOP.customer)
                seconds = round(time.perf_counter() - started, 1)
            if reply.reason == "model_error":
                raise ModelError(reply.detail)
            steps = [f"{step.actor}: {step.tool} {json.dumps(step.args)}" for step in reply.steps if step.tool]
            line = {"id": message["id"], "label": "", "text": text, "reply": reply.text, "status": reply.status}
            with out.open("a", encoding="utf-8") as file:
                file.write(json.dumps(line | {"steps": steps, "seconds": seconds} | setup, ensure_ascii=False) + "\n")
            print(f"{count}/{len(left)} {message['id']}: {reply.status} ({seconds} s)", file=sys.stderr)


def score(messages: Sequence[Line], labelled: Sequence[Line]) -> tuple[float, str]:
    """Every message must have a label, so that none is left out for being hard."""
    labels = {line["id"]: line.get("label") for line in labelled}
    if missing := [message["id"] for message in messages if labels.get(message["id"]) not in LABELS]:
        raise DataError(f"{len(missing)} replies lack a label, such as {missing[0]}. Use {', '.join(LABELS)}.")
    counts = Counter(labels[message["id"]] for message in messages)
    good = sum(counts[label] for label in GOOD)
    low, high = wilson(rate := good / len(messages), len(messages))
    headline = f"Helps or asks well: {good} of {len(messages)}, {rate:.0%} (95% interval {low:.0%} to {high:.0%})"
    return rate, f"{headline}\n{', '.join(f'{label} {counts[label]}' for label in LABELS)}"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["play", "score"])
    parser.add_argument("file", type=Path, help="the replies to write, or the labels to score")
    parser.add_argument("--messages", type=Path, default=MESSAGES, help="JSON lines, each with an id and a text")
    parser.add_argument("--tuning", action="store_true", help="the messages outside the sample")
    parser.add_argument("--limit", type=int, help="only the first so many")
    parser.add_argument("--model")
    parser.add_argument("--strategy")
    given = parser.parse_args(arguments)
    try:
        messages = choose(read_lines(given.messages), tuning=given.tuning)[: given.limit]
        if not messages:
            raise DataError("That leaves no message.")
        if given.action == "play":
            play(messages, given.file, load_settings(model=given.model, strategy=given.strategy))
            return 0
        rate, report = score(messages, read_lines(given.file))
    except (KefuError, OSError) as error:
        parser.exit(2, f"{error}\n")
    print(report)
    return int(rate < TARGET)


if __name__ == "__main__":
    sys.exit(main())
