"""Replies and threads as HTML that needs no script and loads nothing."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from kefu.reply import ModelCall, Reply, Turn
from kefu_graphs.model_calls.record import as_json

if TYPE_CHECKING:
    from jinja2 import Environment


def _spaced(observation: str) -> str:
    # The model reads JSON with no spaces, which a browser cannot wrap.
    try:
        return as_json(json.loads(observation)) if observation.startswith("{") else observation
    except ValueError:
        return observation


@cache
def templates(*packages: str) -> "Environment":
    """The trace's templates, and those of `packages` that build on them. Everything put into them is escaped."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    loader = ChoiceLoader([PackageLoader(package) for package in (*packages, "kefu.traces")])
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(as_json=as_json, spaced=_spaced)
    return environment


def reply_html(reply: Reply) -> str:
    """A fragment that takes its colours from the page around it."""
    return templates().get_template("fragment.html").render(reply=reply)


def trace_html(turns: Sequence[Turn], *, title: str = "") -> str:
    """A whole page."""
    return templates().get_template("thread.html").render(turns=turns, title=title or "Trace")


@dataclass(frozen=True)
class Trace:
    """Every turn of a thread. Jupyter draws it."""

    thread: str
    turns: Sequence[Turn]

    def __iter__(self) -> Iterator[Turn]:
        return iter(self.turns)

    def __repr__(self) -> str:
        return f"<Trace of {self.thread}: {len(self.turns)} turn(s)>"

    def html(self) -> str:
        """A whole page."""
        return trace_html(self.turns, title=f"Thread {self.thread}")

    def _repr_html_(self) -> str:
        return templates().get_template("fragment.html").render(turns=self.turns)


def _outcome(side: Reply | ModelCall) -> str:
    if isinstance(side, ModelCall):
        return side.output
    return f"[{side.status}] {side.text}"


@dataclass(frozen=True)
class SideBySide:
    """Replies, or single model calls, under their headings, a column each. Jupyter draws it."""

    replies: Mapping[str, Reply | ModelCall]

    def __repr__(self) -> str:
        return "\n".join(f"{heading}: {_outcome(side)}" for heading, side in self.replies.items())

    def _repr_html_(self) -> str:
        return templates().get_template("fragment.html").render(sides=self.replies)
