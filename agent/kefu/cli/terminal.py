"""Replies and steps on a terminal. Whatever a customer, a model or a tool wrote is printed as plain text."""

import json
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

if TYPE_CHECKING:
    from kefu.reply import Reply, Step, Turn

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def line(console: Console, label: str, text: str, style: str = "dim") -> None:
    if text:
        console.print(Text.assemble((f"{label} " if label else "", style), _CONTROL.sub("", text)), soft_wrap=True)


def show_step(console: Console, step: "Step") -> None:
    line(console, "Thought:", step.thought, "magenta")
    line(console, "Plan:", "\n      ".join(step.plan), "magenta")
    if step.tool:
        line(
            console,
            f"Action ({step.actor}):" if step.actor in ("router", "plan") else "Action:",
            f"{step.tool} {json.dumps(step.args, ensure_ascii=False)}",
            "cyan",
        )
    line(console, "Observation:" if step.tool else "Sent back:", step.observation, "yellow")


def show_reply(console: Console, reply: "Reply", *, label: str = "", traced: bool = False) -> None:
    if traced:
        line(console, "Thought:", reply.thought, "magenta")
    line(console, label, reply.text or "(A member of staff has this conversation.)", "bold green")
    if traced:
        for review in reply.reviews:
            line(console, "Review:", "passed" if review.passed else f"rejected: {review.reason}", "yellow")
        used = reply.usage
        status = f"{reply.status} ({reply.reason})" if reply.reason else reply.status
        tokens = f"{used.input_tokens} tokens in ({used.cached_tokens} cached), {used.output_tokens} out"
        who = " on ".join(filter(None, [reply.strategy, reply.model]))
        summary = filter(None, [status, who, f"model calls: {used.model_calls}", tokens])
        console.print(Text(_CONTROL.sub("", " · ".join(summary)), "dim"), soft_wrap=True)


def show_turns(console: Console, turns: Sequence["Turn"]) -> None:
    for turn in turns:
        line(console, f"{turn.at:%Y-%m-%d %H:%M:%S} {turn.actor}:", turn.text, "bold blue")
        if turn.reply:
            for step in turn.reply.steps:
                show_step(console, step)
            show_reply(console, turn.reply, label="kefu:", traced=True)
            line(console, "Cause:", turn.reply.detail, "red")
        console.print()
