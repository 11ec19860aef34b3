"""`composed` replies: the model picks results' lines and approved phrases, and none of its own words are sent."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from kefu_graphs.phrases import say
from kefu_graphs.replies.gathering import unfounded
from kefu_graphs.run import Run
from kefu_graphs.state import Messages, from_staff, note, result_of
from kefu_graphs.toolset import is_write
from kefu_tools import language
from kefu_tools.contract.foreign import as_reply
from kefu_tools.contract.intents import WHICH
from kefu_tools.contract.results import Line, Result, Source

# The pick that adds nothing to what must be told anyway.
DONE = "done"
_LONGEST_GIST = 400


def approved(code: language.Language) -> dict[str, str]:
    """The shop's phrases and questions, by name."""
    return {**language.say.entry(code, "people.phrases"), **language.say.entry(code, "people.questions")}


def _lines(message: BaseMessage) -> Sequence[Line]:
    if not isinstance(message, ToolMessage):
        return ()
    result = result_of(message)
    return () if result.proposal or result.outcome == "invalid" else as_reply(result).all_lines


def numbered_lines(turn: Messages) -> list[tuple[ToolMessage, Line]]:
    """What a reply may pick from. A line's number is its place here, from 1."""
    return [(message, line) for message in turn if isinstance(message, ToolMessage) for line in _lines(message)]


def as_composed(turn: Messages, *, brief: bool) -> Messages:
    """A turn as the model is shown it: results with numbered lines, and the reply as its picks.

    `brief` is for a small model, which reads each line's gist and no JSON.
    """
    shown: Messages = []
    count = 0
    for message in turn:
        content = str(message.text)
        if lines := _lines(message):
            said = [(line.gist or line.text)[:_LONGEST_GIST] if brief else line.text for line in lines]
            numbered = "\n".join(f"{number}. {text}" for number, text in enumerate(said, count + 1))
            content, count = numbered if brief else f"{content}\n{numbered}", count + len(lines)
        elif brief and isinstance(message, ToolMessage) and result_of(message).proposal:
            content = say("en", "prompt.proposed")
        elif isinstance(message, AIMessage) and note(message).status and not from_staff(message):
            content = note(message).picks or DONE
        shown.append(message if content == message.text else message.model_copy(update={"content": content}))
    return shown


def _drawn_on(result: Result, lines: Sequence[Line]) -> tuple[Source, ...]:
    """Of several sources of one kind, those that the lines name. Each has the lines that came from it as its facts."""
    texts, kinds = [line.text for line in lines], [source.kind for source in result.sources]
    named = {source: [text for text in texts if source.ref in text] for source in result.sources}
    rest = [text for text in texts if not any(text in own for own in named.values())]
    kinds_named = {source.kind for source, own in named.items() if own}
    kept = [s for s, own in named.items() if own or kinds.count(s.kind) == 1 or s.kind not in kinds_named]
    return tuple(s.model_copy(update={"facts": (*named[s], *(() if at else rest))}) for at, s in enumerate(kept))


def _cut_to(run: Run, result: Result, picked: Sequence[Line]) -> Result:
    lines = [line for line in result.all_lines if line.always or line in picked]
    if all(line.heading for line in lines):
        return result
    # Lines that stand apart in the whole text do so here too.
    space = language.say(run.language, "language.space")
    text = "".join(line.text + ("\n" if f"{line.text}\n" in result.text else space) for line in lines)
    return result.model_copy(update={"text": text.strip(), "sources": _drawn_on(result, lines)})


@dataclass(frozen=True)
class Composer:
    """`ask_which` offers the customer's records to choose from."""

    ask_which: Callable[[Run], Result]

    def results(self, run: Run, picks: str) -> list[Result]:
        """What the picks stand for, in their order. There is nothing if a word is no pick, as in prose."""
        lines, phrases = numbered_lines(run.turn), approved(run.language)
        known = {*phrases, WHICH, DONE, *(str(number + 1) for number in range(len(lines)))}
        words = list(dict.fromkeys(re.findall(r"\w+", picks)))
        if not words or not known.issuperset(words):
            return []
        made_up = unfounded(run)
        words = [word for word in words if not word.isdecimal() or result_of(lines[int(word) - 1][0]) not in made_up]
        picked = [lines[int(word) - 1] for word in words if word.isdecimal()]
        found: dict[object, Result] = {}
        for word in words:
            if word.isdecimal():
                message = lines[int(word) - 1][0]
                own = [line for source, line in picked if source is message]
                found[message.tool_call_id] = _cut_to(run, as_reply(result_of(message)), own)
            elif word != DONE:
                found[word] = self.ask_which(run) if word == WHICH else _phrase(run, word, phrases[word])
        found |= {
            m.tool_call_id: result_of(m) for m in run.turn if isinstance(m, ToolMessage) and _must_be_told(run, m)
        }
        return list(found.values())


def _must_be_told(run: Run, message: ToolMessage) -> bool:
    """What a write came to, and a failure, are never the model's to leave out."""
    result = result_of(message)
    decides = is_write(run.tools.get(message.name)) or result.ends or result.outcome == "unavailable"
    return bool(decides) and result.outcome != "invalid"


def _phrase(run: Run, name: str, text: str) -> Result:
    asks = name in language.say.entry(run.language, "people.questions")
    choices = language.say.entry(run.language, "people.choices").get(name, ())
    return Result(text=text, choices=tuple(choices), ends="needs_input" if asks else None)
