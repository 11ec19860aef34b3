"""`router`, and the quick half of `auto`: the classifier takes the step, with no language model."""

from dataclasses import dataclass
from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.messages.tool import tool_call

from kefu_graphs.context import TurnContext
from kefu_graphs.middleware.small_model.arguments import InView, Quotation, arguments_of, record_argument
from kefu_graphs.middleware.small_model.reading import Part, Reader, Reading
from kefu_graphs.nodes.hooks import Hook, StepHandler, StepRequest
from kefu_graphs.replies import endings
from kefu_graphs.replies.composed import compose
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Note, calls_of, new_message_id, note, results_of, with_note
from kefu_graphs.toolset import is_write
from kefu_tools.contract.declare import copied_kinds
from kefu_tools.contract.intents import WHICH

ACTOR = "router"


def _records(reading: Reading, part: Part) -> list[str]:
    """Those that the part is about. There are none if the customer has to be asked."""
    mentions, candidates = part.mentions, [entry.id for entry in reading.candidates]
    for found in (mentions.numbered, mentions.described, mentions.unknown, reading.named):
        if found:
            return list(found)
    return next((list(found) for found in (reading.earlier, candidates) if len(found) == 1), [])


def _arguments(run: TurnContext, reading: Reading, part: Part, record: str | None) -> dict[str, Any] | None:
    """None where it would have to guess, as it would at which words are an address."""
    name = part.intent.call or ""
    values = next((entry.values for entry in reading.listed if entry.id == record), {})
    if (offered := arguments_of(run.tools, name, InView(part.text, run.store.now().date(), record, values))) is None:
        return None
    args = {argument: part.text for argument, kind in copied_kinds(run.tools.get(name)).items() if kind == "words"}
    for argument, each in offered.items():
        if argument in part.intent.args or each.optional:
            continue
        if isinstance(each.values, Quotation) and not is_write(run.tools.get(name)):
            args[argument] = part.text
        elif isinstance(each.values, list):
            args[argument] = each.values[0]
        else:
            return None
    return args | part.intent.args


def _picks_an_offer(run: TurnContext, reading: Reading) -> bool:
    """The router was sure of the request and asked only which record. The answer is all or part of one choice."""
    if not (reading.is_an_answer and reading.named):
        return False
    asked, answer = note(run.turns[-2][-1]), run.turn[0].text.strip().casefold()
    return asked.actor == ACTOR and sum(answer in choice.casefold() for choice in asked.choices) == 1


@dataclass(frozen=True)
class Router(Hook):
    """With `only_if_sure` it takes a single read, and leaves all else to the model."""

    reader: Reader
    only_if_sure: bool

    async def wrap_step(self, request: StepRequest, handler: StepHandler) -> AIMessage:
        return await in_thread(self.next_message, request.context) or await handler(request)

    def next_message(self, run: TurnContext) -> AIMessage | None:
        if calls_of(run.turn):
            return self._after_results(run)
        reading = self.reader.read(run)
        if self.only_if_sure and not self._is_routine(run, reading):
            return None
        calls: list[tuple[str, dict[str, Any]]] = []
        for part in reading.parts:
            name = part.intent.call
            about: list[str | None] = [*_records(reading, part)] if record_argument(run.tools, name) else [None]
            if not about or (not name and part.intent.prefers and not _records(reading, part)):
                return self._say(run, WHICH)
            for record in about:
                if name and (args := _arguments(run, reading, part, record)) is not None:
                    calls.append((name, args))
        if not calls:
            intent = reading.parts[0].intent
            return None if self.only_if_sure and intent.call else self._say(run, (*intent.say, "dont_know")[0])
        made = [tool_call(name=name, args=args, id=f"call_{new_message_id()}") for name, args in calls]
        return with_note(AIMessage("", id=new_message_id(), tool_calls=made), run.stamp(ACTOR))

    def _is_routine(self, run: TurnContext, reading: Reading) -> bool:
        intent = reading.parts[0].intent
        # "It" may be the last record, or one that the customer calls by another name.
        refers_back = record_argument(run.tools, intent.call) and reading.earlier and not reading.named
        return (
            (reading.is_sure or _picks_an_offer(run, reading))
            and intent.routine
            and len(reading.parts) == 1
            and len(reading.named) < 2
            and not refers_back
        )

    def _after_results(self, run: TurnContext) -> AIMessage | None:
        is_own = all(note(message).actor == ACTOR for message in run.turn if calls_of([message]))
        missed = any(result.outcome in ("invalid", "not_found") for result in results_of(run.turn))
        if self.only_if_sure and (missed or not is_own):
            return None
        return with_note(
            endings.render(run, endings.whole_results(run) or compose(run, "dont_know", self.reader.ask_which)),
            Note(actor=ACTOR),
        )

    def _say(self, run: TurnContext, phrase: str) -> AIMessage:
        return with_note(
            endings.render(run, compose(run, phrase, self.reader.ask_which)), Note(actor=ACTOR, picks=phrase)
        )
