"""Lay out worked examples and the customer's messages as a small model is shown them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from kefu_graphs.middleware.small_model.comparing import compared
from kefu_graphs.phrases import say
from kefu_graphs.state import Messages, Note, note, with_note, with_text
from kefu_tools.contract.intents import CONDITION
from kefu_tools.contract.worked import WorkedExample
from kefu_tools.people.phrases import approved_phrases

_LONGEST_MESSAGE = 600


@dataclass(frozen=True)
class ExampleStyle:
    """How a worked example is written out.

    Attributes:
        is_composed: Its reply is picks. Otherwise it is the picked lines themselves.
        thinks: Its steps have their thoughts.
        shows_last_result: A hosted model refuses a call that has no result. The embedded one is spared the tokens.
    """

    is_composed: bool
    thinks: bool
    shows_last_result: bool


def shortened(text: str) -> str:
    """A long message without its middle."""
    if len(text) <= _LONGEST_MESSAGE:
        return text
    return f"{text[: _LONGEST_MESSAGE // 2]}…{text[-_LONGEST_MESSAGE // 2 :]}"


def hint_text(in_short: str, heading: str, gists: Sequence[str], likely: Sequence[str]) -> str:
    """What follows the customer's words: their restatement, some orders under a `heading`, and the likely steps."""
    lines = []
    if in_short:
        lines.append(f"{say('en', 'prompt.hint.in_short')} {in_short}")
    if heading:
        lines.append(say("en", f"prompt.hint.{heading}", records="\n".join(gists) or say("en", "prompt.hint.none")))
    lines.append(say("en", "prompt.hint.likely", labels=", ".join(dict.fromkeys(likely))))
    return "\n".join(lines)


def stored_hint(turn: Messages) -> str:
    return next((note(message).hint for message in turn if note(message).hint), "")


def with_hints(turns: Sequence[Messages], hint: str, today: date) -> list[Messages]:
    """Each turn with the hint that it had at the time, so that the model's cache holds all but the newest words."""
    hints = [*map(stored_hint, turns[:-1]), hint]
    opening = say("en", "prompt.new_conversation")
    shown = []
    for turn, its_hint in zip(turns, hints, strict=True):
        if isinstance(turn[0], HumanMessage):
            turn = _with_hint(turn, opening, its_hint, today)
            opening = ""
        shown.append(turn)
    return shown


def example_turn(example: WorkedExample, number: int, orders: Mapping[str, str], style: ExampleStyle) -> Messages:
    """A worked example as the messages of a turn. `orders` has the gist of each order that it may show."""
    under_headings = {"named": example.named, "earlier": example.earlier, "all": example.all}
    heading = next((name for name, ids in under_headings.items() if ids), "")
    gists = [orders[order] for order in under_headings.get(heading, ())]
    turn: Messages = [
        HumanMessage(f"{example.message}\n\n{hint_text(example.in_short, heading, gists, example.likely)}")
    ]

    lines: dict[str, str] = {}
    plan = example.plan or tuple(step.thought for step in example.steps)
    for index, step in enumerate(example.steps):
        call_id = f"example{number}_{index}"
        details = Note(thought=step.thought if style.thinks else "", plan=plan if index == 0 else ())
        turn.append(
            with_note(AIMessage("", tool_calls=[{"name": step.tool, "args": step.args, "id": call_id}]), details)
        )
        new_lines = {str(line): gist for line, gist in enumerate(step.seen, len(lines) + 1)}
        lines |= new_lines
        observation = "\n".join(f"{line}. {gist}" for line, gist in new_lines.items())
        turn.append(ToolMessage(observation or say("en", "prompt.ended"), tool_call_id=call_id))

    if not example.reply:
        return turn if style.shows_last_result else turn[:-1]
    reply = example.reply
    if not style.is_composed:
        texts = approved_phrases("en") | lines
        reply = " ".join(texts.get(pick, "") for pick in reply.split())
    return [*turn, with_note(AIMessage(reply), Note(thought=example.thought if style.thinks else ""))]


def _with_hint(turn: Messages, opening: str, hint: str, today: date) -> Messages:
    words = shortened(note(turn[0]).rest or str(turn[0].text))
    is_conditional = hint.rpartition("\n")[2].startswith(say("en", "prompt.hint.likely", labels=CONDITION))
    shown: Messages = [HumanMessage("\n\n".join(part for part in (opening, words, hint) if part))]
    for message in turn[1:]:
        if is_conditional and isinstance(message, ToolMessage):
            message = with_text(message, compared(message.text, words, today))
        shown.append(message)
    return shown
