"""Count the prompt tokens that a provider's cache would miss in one conversation, now and at an earlier commit.

    python -m benchmarks.prompt_cache [--baseline COMMIT]

Each version plays the same six turns on the demo shop, with default settings, against a scripted server on loopback
that records the agent's and the reviewer's requests. It needs the git history, and exits with 1 on a missed target.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tarfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tests.loopback import Loopback, completion, wire_call

Json = dict[str, Any]

_ROOT = Path(__file__).parent.parent
_PACKAGES = ("agent", "graphs", "tools")
_TARGET = 0.6
_BYTES_IN_A_TOKEN = 4
# Each message, the lookup that the model makes for it, and its reply.
_CONVERSATION = [
    ("Where is order 88231?", ("query_order", {"order_id": "88231"}), "It was signed for on 22 June."),
    ("What else have I ordered?", ("list_orders", {}), "A desk lamp, a kettle and a few more things."),
    ("When does the keyboard come?", ("query_logistics", {"number": "ORD20240601"}), "It is on its way."),
    ("Who pays postage for a return?", ("search_knowledge", {"query": "return postage"}), "It depends on the reason."),
    ("Tell me about Laptop A", ("read_product", {"source_id": "Laptop A"}), "It comes in two sizes of memory."),
    ("And my speaker's refund?", ("query_refund", {"order_id": "56789"}), "It has been approved."),
]
# It uses only what both versions have. The clock moves on by a minute a turn.
_PLAYER = """
import json, sys
from kefu import Agent

url, home, model, messages = json.loads(sys.argv[1])
for minute, message in enumerate(messages):
    settings = {"base_url": url, "now": f"2026-06-29T14:3{minute}:00+08:00", "knowledge": {"embeddings": "none"}}
    with Agent("tools", model=model, home=home, settings=settings) as agent:
        reply = agent.ask(message)
    assert (reply.status, reply.usage.model_calls) == ("answered", 3), reply
"""


@dataclass(frozen=True)
class Prompt:
    """A request as a provider reads it: the tools, and then each message.

    Attributes:
        shared: How many of the parts are the same for every customer.
        marks: The numbers of parts after which the request has a cache mark.
    """

    parts: list[bytes]
    shared: int
    marks: list[int]

    @classmethod
    def of(cls, request: Json) -> "Prompt":
        parts, marks = [_encoded(request.get("tools", []))], []
        for message in request["messages"]:
            if isinstance(message["content"], list):
                [block] = message["content"]
                message = message | {"content": block["text"]}
                marks.append(len(parts) + 1)
            parts.append(_encoded(message))
        if "cache_control" in request:
            marks.append(len(parts))
        is_review = "tools" not in request
        return cls(parts, len(parts) - 1 if is_review else 2, marks)

    def text(self, parts: int | None = None) -> bytes:
        return b"".join(self.parts[:parts])


def _encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def any_prefix(prompt: Prompt, earlier: Sequence[Prompt]) -> int:
    """The bytes that an automatic cache holds: the longest start that an earlier request had too."""
    return max((_common_length(prompt.text(), each.text()) for each in earlier), default=0)


def _common_length(one: bytes, other: bytes) -> int:
    differences = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def marked_prefix(prompt: Prompt, earlier: Sequence[Prompt]) -> int:
    """The bytes that Claude's cache holds: the longest start that an earlier request marked."""
    cached = [each.text(mark) for each in earlier for mark in each.marks]
    return max((len(start) for start in cached if prompt.marks and prompt.text().startswith(start)), default=0)


def uncached_tokens(prompts: Sequence[Prompt], cache: Callable[[Prompt, Sequence[Prompt]], int], *, warm: bool) -> int:
    """A `warm` cache already has what every customer's prompts share, as it does in a shop with any traffic."""
    earlier = []
    if warm:
        for each in prompts:
            marks = [mark for mark in each.marks if mark <= each.shared]
            earlier.append(Prompt(each.parts[: each.shared], each.shared, marks))
    missed = 0
    for prompt in prompts:
        missed += len(prompt.text()) - cache(prompt, earlier)
        earlier.append(prompt)
    return missed // _BYTES_IN_A_TOKEN


def play(source: Path, home: Path) -> list[Prompt]:
    """The prompts that the code in this folder sends. The model's name is one that gets cache marks."""
    script = []
    for number, (_, (tool, arguments), reply) in enumerate(_CONVERSATION):
        script += [completion(calls=[wire_call(tool, arguments, f"call_{number}")]), reply, "1 true"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("KEFU_", "OPENAI_"))}
    environment["PYTHONPATH"] = os.pathsep.join(str(source / package) for package in _PACKAGES)
    with Loopback(script) as server:
        given = [server.url, str(home), "anthropic/claude-opus-5-5", [turn[0] for turn in _CONVERSATION]]
        subprocess.run([sys.executable, "-c", _PLAYER, json.dumps(given)], check=True, env=environment, cwd=home.parent)
    return [Prompt.of(request) for request in server.requests]


def check_out(commit: str, folder: Path) -> Path:
    archive = subprocess.run(["git", "archive", commit, *_PACKAGES], check=True, stdout=subprocess.PIPE, cwd=_ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--baseline", default="3bb8241", help="the commit to compare with")
    baseline = parser.parse_args().baseline
    with TemporaryDirectory() as scratch:
        before = play(check_out(baseline, Path(scratch, "baseline")), Path(scratch, "before"))
        now = play(_ROOT, Path(scratch, "now"))

    print(f"| Cache | {baseline} | Now | Ratio |\n|---|---|---|---|")
    ratios = []
    for name, cache in (("automatic", any_prefix), ("by marks", marked_prefix)):
        for warm in (True, False):
            old, new = (uncached_tokens(prompts, cache, warm=warm) for prompts in (before, now))
            ratios.append(new / old)
            print(f"| {name}, {'warm' if warm else 'cold'} | {old:,} | {new:,} | {new / old:.2f}× |")
    return 0 if max(ratios) <= _TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
