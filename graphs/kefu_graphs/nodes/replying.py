"""From a step that was read to a message for the thread: with the model's own words once checked, or with none."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from langchain_core.messages import AIMessage, ToolCall

from kefu_graphs.nodes import endings
from kefu_graphs.nodes.steps import replayed, step_message
from kefu_graphs.phrases import say
from kefu_graphs.replies.checker import Checker, Verdict
from kefu_graphs.replies.composed import Composer, approved, as_composed
from kefu_graphs.replies.composed_calls import own_words
from kefu_graphs.replies.guesses import guessed_ids
from kefu_graphs.run import Run
from kefu_graphs.state import Note, calls_of, note, noted
from kefu_graphs.strategies import Request
from kefu_graphs.strategies.parsing import Parsed
from kefu_tools.contract.intents import Records


class Replies(Protocol):
    def shown(self, request: Request) -> Request:
        """The request, with what the model must know of how it replies."""

    async def accept(self, run: Run, output: AIMessage, parsed: Parsed) -> tuple[AIMessage | None, Verdict]:
        """The step or the turn's ending. There is none if the verdict sends the output back."""

    async def conclude(self, run: Run) -> tuple[AIMessage, Verdict]:
        """The ending of a turn that its results have decided, after whatever the model said beside its calls."""


def _remark(run: Run) -> str:
    return next((note(message).remark for message in reversed(run.turn) if calls_of([message])), "")


def _spoken(run: Run, step: AIMessage) -> list[str]:
    """The arguments that would go to the customer word for word."""
    return [str(call["args"].get(name, "")) for call in step.tool_calls if (name := run.tools.speaks(call["name"]))]


def _held_back(run: Run, step: AIMessage, made_up: Callable[[Run, ToolCall], list[str]]) -> AIMessage:
    """A call with an argument that the model made up is not run, and its result tells the model why."""
    found = {call["id"] or "": names for call in step.tool_calls if (names := made_up(run, call))}
    faults = {id: say("en", "prompt.own_words", names=", ".join(names)) for id, names in found.items()}
    return noted(step, Note(faults=faults | note(step).faults))


@dataclass(frozen=True)
class WrittenReplies:
    """`reviewed` and `checked`. Under `reviewed`, a call with a guessed id is not run."""

    checker: Checker

    def shown(self, request: Request) -> Request:
        return request

    async def accept(self, run: Run, output: AIMessage, parsed: Parsed) -> tuple[AIMessage | None, Verdict]:
        step = step_message(run, output, parsed) if parsed.calls else None
        if step and self.checker.reviewer:
            step = await run.waiter.blocking(partial(_held_back, run, step, guessed_ids))
        text = "\n".join(_spoken(run, step)) if step else parsed.answer or ""
        verdict = await self.checker.verdict(run, text) if text else Verdict()
        if verdict.cause or step:
            return None if verdict.cause else step, verdict
        answer = await run.waiter.blocking(partial(endings.answered, run, text, verdict.sources))
        answer = noted(answer, Note(thought=parsed.thought))
        return answer.model_copy(update={"additional_kwargs": replayed(output)}), verdict

    async def conclude(self, run: Run) -> tuple[AIMessage, Verdict]:
        # It is judged only now, against the results that it was written before. If it fails it is left out.
        verdict = await self.checker.verdict(run, remark) if (remark := _remark(run)) else Verdict()
        opening = "" if verdict.cause else remark
        return await run.waiter.blocking(partial(endings.decided, run, opening)), verdict


@dataclass(frozen=True)
class ComposedReplies:
    """`brief` is for a small model, which reads gists and knows the phrases by their names alone."""

    composer: Composer
    records: Records
    brief: bool

    def shown(self, request: Request) -> Request:
        phrases = approved("en")
        listed = ", ".join(phrases) if self.brief else "".join(f"\n{name}: {text}" for name, text in phrases.items())
        earlier = [as_composed(turn, brief=self.brief) for turn in request.earlier]
        role = f"{request.role}\n{say('en', 'prompt.composed', phrases=listed)}"
        return replace(request, role=role, earlier=earlier, turn=as_composed(request.turn, brief=self.brief))

    async def accept(self, run: Run, output: AIMessage, parsed: Parsed) -> tuple[AIMessage | None, Verdict]:
        if not parsed.calls:
            before, _, picks = (parsed.answer or "").rpartition("\n")
            ending = await run.waiter.blocking(partial(self._ending, run, picks, "dont_know"))
            return noted(ending, Note(thought=parsed.thought or before)), Verdict()
        step = step_message(run, output, parsed)
        if not (calls := [call for call in step.tool_calls if not run.tools.speaks(call["name"])]):
            ending = await run.waiter.blocking(partial(self._ending, run, _spoken(run, step)[0], "tell_me_more"))
            return noted(ending, Note(thought=parsed.thought)), Verdict()
        step = step.model_copy(update={"tool_calls": calls})
        made_up = partial(own_words, records=self.records)
        return await run.waiter.blocking(partial(_held_back, run, step, made_up)), Verdict()

    async def conclude(self, run: Run) -> tuple[AIMessage, Verdict]:
        phrases = approved(run.language)
        opening = phrases.get(_remark(run).rpartition("\n")[2].strip(), "")
        return await run.waiter.blocking(partial(endings.decided, run, opening)), Verdict()

    def _ending(self, run: Run, picks: str, otherwise: str) -> AIMessage:
        """Where the model wrote anything but picks, the results are given whole, or else the `otherwise` phrase."""
        if not (results := self.composer.results(run, picks)):
            results, picks = endings.told(run), ""
            if otherwise != "dont_know" or not results:
                results += self.composer.results(run, otherwise)
        return noted(endings.rendered(run, results), Note(picks=picks))
