"""The model node: ask for a step, read it, and send back what is malformed or may not be sent."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from langchain_core.messages import AIMessage

from kefu_graphs.nodes import endings
from kefu_graphs.nodes.progress import exceeded, is_decided
from kefu_graphs.nodes.replying import Replies
from kefu_graphs.nodes.steps import read_output
from kefu_graphs.outcomes import Reason, Review, Usage
from kefu_graphs.phrases import say
from kefu_graphs.replies.checker import Verdict
from kefu_graphs.run import Run
from kefu_graphs.state import Note, calls_of, note, noted, results_of, usage_of
from kefu_graphs.strategies import Request, Strategy
from kefu_graphs.strategies.parsing import FormatError, Parsed
from kefu_graphs.strategies.request import context_of
from kefu_graphs.waiting.waiter import OutOfTime
from kefu_tools.contract.errors import KefuError
from kefu_tools.contract.redact import describe_error

if TYPE_CHECKING:
    from kefu_graphs.small_model.guide import Guide
    from kefu_graphs.small_model.router import Router

_REWRITES = 1


class _NoOutput(Exception):
    """The model failed, or did not answer in time."""

    def __init__(self, reason: Reason, detail: str) -> None:
        self.reason, self.detail = reason, detail


@dataclass
class _Attempts:
    """What one visit to the node has used, and has sent back."""

    usage: Usage = field(default_factory=Usage)
    rejected: list[str] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)
    corrections: list[tuple[str, str]] = field(default_factory=list)
    model: str = ""
    in_short: str = ""

    def send_back(self, written: str, cause: str, advice: str) -> None:
        self.rejected.append(cause)
        self.corrections.append((written[:1500], advice))

    def record(self, verdict: Verdict, written: str = "") -> None:
        self.usage += verdict.usage
        self.reviews += [verdict.review] if verdict.review else []
        if verdict.cause:
            self.usage += Usage(blocked_replies=1)
            self.send_back(written, verdict.cause, verdict.advice)

    @property
    def note(self) -> Note:
        return Note(
            usage=self.usage,
            rejected=tuple(self.rejected),
            reviews=tuple(self.reviews),
            model=self.model,
            in_short=self.in_short,
        )


def _restated(run: Run, in_short: str) -> Run:
    """For this step only. Later ones find the restatement on the message that this one writes."""
    return replace(run, turns=[*run.turns[:-1], [noted(run.turn[0], Note(in_short=in_short)), *run.turn[1:]]])


async def _stopped(run: Run, reason: Reason, detail: str = "") -> AIMessage:
    return await run.waiter.blocking(partial(endings.stopped, run, reason, detail))


@dataclass(frozen=True)
class ModelNode:
    """name: the strategy's, as the settings have it.

    router: takes the steps that it can, with no model. guide: shapes each request for a small model.
    load: readies a model that has to be loaded, and returns at once when it has been.
    warm_up: does that ahead of a message, in the background unless it is told to wait.
    """

    name: str
    role: str
    strategy: Strategy
    replies: Replies
    router: "Router | None" = None
    guide: "Guide | None" = None
    load: Callable[[], object] | None = None
    warm_up: Callable[[bool], object] = lambda wait: None

    async def next_message(self, run: Run) -> AIMessage:
        """A step with tool calls, or the message that ends the turn. It raises nothing that a model can cause."""
        message = await self._unasked(run) or await self._asked(run)
        return noted(message, Note(strategy=self.name)) if note(message).status else message

    async def _unasked(self, run: Run) -> AIMessage | None:
        """The step that the router or an earlier plan gives, with no model call."""
        if self.router and (routed := await run.waiter.blocking(partial(self.router.next_message, run))):
            return routed
        if not (planned := self.strategy.planned(run.turn)) or any(result.ends for result in results_of(run.turn)):
            return None
        message, _ = await self._accept(run, AIMessage(""), planned)
        return message and noted(message, Note(actor="plan"))

    async def _asked(self, run: Run) -> AIMessage:
        attempts = _Attempts()
        if await self._is_decided(run):
            ending, verdict = await self.replies.conclude(run)
            attempts.record(verdict)
            return noted(ending, attempts.note)
        try:
            if self.load:
                with run.deadline.paused():
                    await run.waiter.blocking(self.load)
        except KefuError as error:
            return await _stopped(run, "model_error", str(error))
        try:
            message = await self._stepped(run, attempts)
        except _NoOutput as failure:
            message = await _stopped(run, failure.reason, failure.detail)
        return noted(message, attempts.note)

    async def _stepped(self, run: Run, attempts: _Attempts) -> AIMessage:
        request = self.replies.shown(Request(self.role, run.tools.names, run.turns[:-1], context_of(run), run.turn))
        if self.guide:
            if restating := await run.waiter.blocking(partial(self.guide.to_restate, run, request, self.strategy)):
                attempts.in_short = str((await self._output(run, restating, attempts)).text).strip()
                run = _restated(run, attempts.in_short)
            run, request = await run.waiter.blocking(partial(self.guide.shape, run, request, self.strategy))
        before, reviewed = usage_of(run.turn), sum(len(note(message).reviews) for message in run.turn)
        while not (reason := exceeded(run, before + attempts.usage, reviewed + len(attempts.reviews))):
            if message := await self._attempt(run, replace(request, corrections=tuple(attempts.corrections)), attempts):
                return noted(message, Note(hint=request.hint))
        return await _stopped(run, reason)

    async def _is_decided(self, run: Run) -> bool:
        """Whether the results so far end the turn, with no further step."""
        if self.guide and calls_of(run.turn):
            return await run.waiter.blocking(partial(self.guide.is_decided, run))
        return is_decided(run, one_call_per_step=self.strategy.one_call_per_step)

    async def _output(self, run: Run, request: Request, attempts: _Attempts) -> AIMessage:
        attempts.usage += Usage(model_calls=1)
        try:
            output = await self.strategy.ask(request, run.ask)
        except OutOfTime:
            raise _NoOutput("time", "The model did not answer in the turn's time.") from None
        except Exception as error:
            detail = str(error) if isinstance(error, KefuError) else describe_error(error)
            raise _NoOutput("model_error", detail) from None
        attempts.usage += Usage.of(output)
        attempts.model = str(output.response_metadata.get("model_name") or output.response_metadata.get("model") or "")
        return output

    async def _attempt(self, run: Run, request: Request, attempts: _Attempts) -> AIMessage | None:
        output = await self._output(run, request, attempts)
        try:
            parsed = read_output(output, self.strategy)
        except FormatError as error:
            attempts.usage += Usage(parse_failures=1)
            attempts.send_back(str(output.text), str(error), say("en", "prompt.format_error", problem=error))
            gives_up = attempts.usage.parse_failures > run.limits.format_retries
            return await _stopped(run, "format", str(error)) if gives_up else None
        message, verdict = await self._accept(run, output, parsed)
        attempts.record(verdict, str(output.text))
        if message is None and attempts.usage.blocked_replies > _REWRITES:
            return await _stopped(run, "ungrounded", verdict.cause)
        return message

    async def _accept(self, run: Run, output: AIMessage, parsed: Parsed) -> tuple[AIMessage | None, Verdict]:
        if self.guide:
            parsed = await run.waiter.blocking(partial(self.guide.complete, run, parsed))
        return await self.replies.accept(run, output, parsed)
