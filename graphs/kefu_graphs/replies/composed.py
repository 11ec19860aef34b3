"""`composed` replies: the model picks lines of results and approved phrases, and none of its own words are sent."""

import re
from collections.abc import Callable, Sequence

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from kefu_graphs.context import TurnContext
from kefu_graphs.phrases import say
from kefu_graphs.replies.gathering import unfounded_results
from kefu_graphs.state import Messages, from_staff, note, result_of, tool_messages, with_text
from kefu_tools import language
from kefu_tools.contract.intents import WHICH
from kefu_tools.contract.results import Line, Result, Source
from kefu_tools.contract.user_tools import as_reply
from kefu_tools.people.phrases import approved_phrases, phrase_result

# The pick that adds nothing to what must be told anyway.
DONE = "done"
_LONGEST_GIST = 400


def numbered_lines(turn: Messages) -> list[tuple[ToolMessage, Line]]:
    """What a reply may pick from. A line's number is its place here, from 1."""
    return [(message, line) for message in tool_messages(turn) for line in _lines_of(message)]


def show_for_picking(turn: Messages, *, brief: bool) -> Messages:
    """A turn as the model is shown it: results with numbered lines, and the reply as its picks.

    `brief` is for a small model, which reads each line's gist and no JSON.
    """
    shown: Messages = []
    next_number = 1
    for message in turn:
        if lines := _lines_of(message):
            texts = [(line.gist or line.text)[:_LONGEST_GIST] if brief else line.text for line in lines]
            numbered = "\n".join(f"{number}. {text}" for number, text in enumerate(texts, next_number))
            message = with_text(message, numbered if brief else f"{message.text}\n{numbered}")
            next_number += len(lines)
        elif brief and isinstance(message, ToolMessage) and result_of(message).proposal:
            message = with_text(message, say("en", "prompt.proposed"))
        elif isinstance(message, AIMessage) and note(message).status and not from_staff(message):
            message = with_text(message, note(message).picks or DONE)
        shown.append(message)
    return shown


def compose(context: TurnContext, picks: str, ask_which: Callable[[TurnContext], Result]) -> list[Result]:
    """The results that the picks stand for, in their order, and then those that the customer must be told anyway.

    There are none if any word is not a pick, as in prose. `ask_which` offers the customer's orders to choose from.
    """
    lines = {str(number): pair for number, pair in enumerate(numbered_lines(context.turn), 1)}
    words = list(dict.fromkeys(re.findall(r"\w+", picks)))
    if not words or not {*approved_phrases(context.language), WHICH, DONE, *lines}.issuperset(words):
        return []
    picked_lines = [lines[word] for word in words if word in lines]
    unfounded = unfounded_results(context)
    results: dict[str, Result] = {}
    for word in words:
        if word in lines:
            message, _ = lines[word]
            if result_of(message) not in unfounded:
                own = [line for source, line in picked_lines if source is message]
                results[message.tool_call_id] = cut_to(as_reply(result_of(message)), own, context.language)
        elif word == WHICH:
            results[word] = ask_which(context)
        elif word != DONE:
            results[word] = phrase_result(word, context.language)
    for message in tool_messages(context.turn):
        if _must_be_told(context, message):
            results[message.tool_call_id] = result_of(message)
    return list(results.values())


def cut_to(result: Result, picked: Sequence[Line], code: language.Language) -> Result:
    """The result with only these lines, and those that must always go with them."""
    lines = [line for line in result.all_lines if line.always or line in picked]
    if all(line.heading for line in lines):
        return result
    text = ""
    for line in lines:
        stood_alone = f"{line.text}\n" in result.text
        text += line.text + ("\n" if stood_alone else language.say(code, "language.space"))
    return result.model_copy(update={"text": text.strip(), "sources": _sources_used(result, lines)})


def _lines_of(message: BaseMessage) -> Sequence[Line]:
    if not isinstance(message, ToolMessage):
        return ()
    result = result_of(message)
    if result.proposal or result.outcome == "invalid":
        return ()
    return as_reply(result).all_lines


def _must_be_told(context: TurnContext, message: ToolMessage) -> bool:
    """What a write came to, a question and an outage are never the model's to leave out."""
    result = result_of(message)
    if result.outcome == "invalid":
        return False
    return context.tools.is_write(message.name) or bool(result.ends) or result.outcome == "unavailable"


def _sources_used(result: Result, lines: Sequence[Line]) -> tuple[Source, ...]:
    """Of several sources of one kind, keep those that the lines name. Each gets its lines as its `facts`."""
    texts = [line.text for line in lines]
    naming = {source: [text for text in texts if source.ref in text] for source in result.sources}
    kinds_named = {source.kind for source, own in naming.items() if own}
    unclaimed = [text for text in texts if not any(text in own for own in naming.values())]
    used = []
    for source, own in naming.items():
        if own or source.kind not in kinds_named:
            used.append(source.model_copy(update={"facts": (*own, *unclaimed)}))
            unclaimed = []  # They go to the first source.
    return tuple(used)
