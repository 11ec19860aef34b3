"""The model node's work: ask for a step, read it, check it, and send back what is malformed or ungrounded."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

from langchain_core.messages import AIMessage

from kefu_graphs.nodes import endings
from kefu_graphs.nodes.progress import exceeded, is_decided
from kefu_graphs.nodes.steps import read_output, replayed, step_message
from kefu_graphs.outcomes import Reason, Review, Usage
from kefu_graphs.replies.checker import Checker, Verdict
from kefu_graphs.run import Run, say
from kefu_graphs.state import Note, noted, results_of, usage_of
from kefu_graphs.strategies import Request, Strategy
from kefu_graphs.strategies.parsing import FormatError, Parsed
from kefu_graphs.strategies.request import plain_request
from kefu_graphs.waiting.waiter import OutOfTime
from kefu_tools.contract.errors import KefuError
from kefu_tools.contract.foreign import as_reply
from kefu_tools.contract.redact import describe_error

_REWRITES = 1


class Guide(Protocol):
    """Help for a small model. It shapes the request; the model still chooses the step."""

    def request(self, run: Run, strategy: Strategy) -> Request | None:
        """None once the model has dealt with the whole message, and code is to write the reply."""

    def complete(self, run: Run, request: Request, parsed: Parsed) -> Parsed:
        """Fill in what the model was spared from writing."""

    @property
    def renders(self) -> bool:
        """Whether code writes the replies."""


@dataclass
class _Attempts:
    """What one visit to the model node has used, and has sent back."""

    usage: Usage = field(default_factory=Usage)
    rejected: list[str] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)
    corrections: list[tuple[str, str]] = field(default_factory=list)

    def send_back(self, output: AIMessage, cause: str, advice: str) -> None:
        self.rejected.append(cause)
        self.corrections.append((str(output.text)[:1500], advice))

    @property
    def note(self) -> Note:
        return Note(usage=self.usage, rejected=tuple(self.rejected), reviews=tuple(self.reviews))


async def _stopped(run: Run, reason: Reason, detail: str = "") -> AIMessage:
    return await run.waiter.blocking(partial(endings.stopped, run, reason, detail))


@dataclass(frozen=True)
class ModelNode:
    """`load` readies a model that has to be loaded, and returns at once when it has been."""

    strategy: Strategy
    checker: Checker
    guide: Guide | None = None
    load: Callable[[], object] | None = None

    async def next_message(self, run: Run) -> AIMessage:
        """A step with tool calls, or the message that ends the turn. It raises nothing that a model can cause."""
        # A guide knows when its own steps are done. A step that a button made needs no guide, and no model loaded.
        guided = self.guide is not None and self.guide.renders and usage_of(run.turn).model_calls > 0
        if not guided and is_decided(run, one_call_per_step=self.strategy.one_call_per_step):
            return await run.waiter.blocking(lambda: endings.rendered(run, endings.worth_telling(run)))
        try:
            if self.load:
                with run.deadline.paused():
                    await run.waiter.blocking(self.load)
        except KefuError as error:
            return await _stopped(run, "model_error", str(error))
        request = self.guide.request(run, self.strategy) if self.guide else plain_request(run)
        if request is None:
            results = [result for result in map(as_reply, results_of(run.turn)) if result.text or result.proposal]
            return endings.rendered(run, results) if results else endings.stopped(run, "format")
        attempts, before = _Attempts(), usage_of(run.turn)
        while not (reason := exceeded(run, before + attempts.usage)):
            if message := await self._attempt(run, replace(request, corrections=tuple(attempts.corrections)), attempts):
                return noted(message, attempts.note)
        return noted(await _stopped(run, reason), attempts.note)

    async def _attempt(self, run: Run, request: Request, attempts: _Attempts) -> AIMessage | None:
        attempts.usage += Usage(model_calls=1)
        try:
            output = await self.strategy.ask(run, request)
        except OutOfTime:
            return await _stopped(run, "time", "The model did not answer in the turn's time.")
        except Exception as error:
            detail = str(error) if isinstance(error, KefuError) else describe_error(error)
            return await _stopped(run, "model_error", detail)
        attempts.usage += Usage.of(output)
        try:
            parsed = read_output(output, self.strategy)
        except FormatError as error:
            attempts.usage += Usage(parse_failures=1)
            attempts.send_back(output, str(error), say("en", "prompt.format_error", problem=error))
            gives_up = attempts.usage.parse_failures > run.limits.format_retries
            return await _stopped(run, "format", str(error)) if gives_up else None
        if self.guide:
            parsed = self.guide.complete(run, request, parsed)
        return await self._checked(run, output, parsed, attempts)

    async def _checked(self, run: Run, output: AIMessage, parsed: Parsed, attempts: _Attempts) -> AIMessage | None:
        step = step_message(run, output, parsed) if parsed.calls else None
        calls = step.tool_calls if step else ()
        spoken = [str(c["args"].get(name, "")) for c in calls if (name := run.tools.speaks(c["name"]))]
        text = "\n".join(spoken) if step else parsed.answer or ""
        verdict = await self.checker.verdict(run, text) if text else Verdict()
        attempts.usage += verdict.usage
        attempts.reviews += [verdict.review] if verdict.review else []
        if verdict.cause:
            attempts.usage += Usage(blocked_replies=1)
            attempts.send_back(output, verdict.cause, verdict.advice)
            gives_up = attempts.usage.blocked_replies > _REWRITES
            return await _stopped(run, "ungrounded", verdict.cause) if gives_up else None
        if step:
            return step
        answer = await run.waiter.blocking(partial(endings.answered, run, text, verdict.sources))
        return noted(answer, Note(thought=parsed.thought)).model_copy(update={"additional_kwargs": replayed(output)})
