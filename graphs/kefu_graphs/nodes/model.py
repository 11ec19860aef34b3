"""The model node's work: ask for a step, read it, check it, and send back what is malformed or ungrounded."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from kefu_graphs.nodes import endings
from kefu_graphs.nodes.progress import exceeded, is_decided
from kefu_graphs.nodes.steps import read_output, replayed, step_message
from kefu_graphs.outcomes import Usage, usage_of
from kefu_graphs.replies.grounding import Evidence, Verdict, check
from kefu_graphs.run import Run, say
from kefu_graphs.state import from_staff, noted, results_of
from kefu_graphs.strategies import Request, Strategy
from kefu_graphs.strategies.parsing import FormatError, Parsed
from kefu_graphs.strategies.request import plain_request
from kefu_graphs.waiting.background import start
from kefu_tools.contract.errors import KefuError
from kefu_tools.contract.foreign import as_reply
from kefu_tools.contract.redact import describe_error
from kefu_tools.contract.results import Result

_GROUNDING_RETRIES = 1


class Guide(Protocol):
    """Help for a small model. It shapes the request; the model still chooses the step."""

    def request(self, run: Run, strategy: Strategy) -> Request | None:
        """None once the model has dealt with the whole message, and code is to write the reply."""

    def complete(self, run: Run, request: Request, parsed: Parsed) -> Parsed:
        """Fill in what the model was spared from writing."""

    @property
    def renders(self) -> bool:
        """Whether code writes the replies."""


def evidence_of(run: Run) -> Evidence:
    messages = [message for turn in run.turns for message in turn]
    echoes = [m for m in messages if isinstance(m, ToolMessage) and run.tools.speaks(m.name)]
    results = [Result.model_validate(fact) for fact in run.facts.values()]
    results += results_of([message for message in messages if not any(message is echo for echo in echoes)])
    results += [Result(text=str(message.text)) for message in messages if from_staff(message)]
    words = [str(message.text) for message in messages if isinstance(message, HumanMessage)]
    return Evidence(results=results, customer_words=words, now=run.store.now())


@dataclass
class _Attempts:
    """What one visit to the model node has used, and has sent back."""

    usage: Counter[str] = field(default_factory=Counter)
    rejected: list[str] = field(default_factory=list)
    corrections: list[tuple[str, str]] = field(default_factory=list)

    def count(self, output: AIMessage) -> None:
        if used := output.usage_metadata:
            cached = used.get("input_token_details", {}).get("cache_read") or 0
            self.usage.update(input_tokens=used["input_tokens"], output_tokens=used["output_tokens"])
            self.usage.update(cached_tokens=cached)

    def send_back(self, counter: str, output: AIMessage, cause: str, advice: str) -> int:
        self.usage[counter] += 1
        self.rejected.append(cause)
        self.corrections.append((str(output.text)[:1500], advice))
        return self.usage[counter]

    @property
    def notes(self) -> dict[str, Any]:
        return {"usage": dict(+self.usage), "rejected": self.rejected}


@dataclass(frozen=True)
class Thinker:
    """`load` readies a model that has to be loaded, and returns at once when it has been."""

    strategy: Strategy
    guide: Guide | None = None
    load: Callable[[], object] | None = None

    def next_message(self, run: Run) -> AIMessage:
        """A step with tool calls, or the message that ends the turn. It raises nothing that a model can cause."""
        # A guide knows when its own steps are done. A step that a button made needs no guide, and no model loaded.
        guided = self.guide is not None and self.guide.renders and usage_of(run.turn).model_calls > 0
        if not guided and is_decided(run, one_call_per_step=self.strategy.one_call_per_step):
            return endings.rendered(run, endings.worth_telling(run))
        try:
            if self.load:
                with run.deadline.paused():
                    self.load()
        except KefuError as error:
            return endings.stopped(run, "model_error", str(error))
        request = self.guide.request(run, self.strategy) if self.guide else plain_request(run)
        if request is None:
            results = [result for result in map(as_reply, results_of(run.turn)) if result.text or result.proposal]
            return endings.rendered(run, results) if results else endings.stopped(run, "format")
        attempts, before = _Attempts(), Counter(usage_of(run.turn).model_dump())
        while not (reason := exceeded(run, Usage(**(before + attempts.usage)))):
            if message := self._attempt(run, replace(request, corrections=tuple(attempts.corrections)), attempts):
                return message
        return endings.stopped(run, reason, **attempts.notes)

    def _attempt(self, run: Run, request: Request, attempts: _Attempts) -> AIMessage | None:
        attempts.usage["model_calls"] += 1
        asking = start(partial(self.strategy.ask, request, run.config))
        try:
            output = run.deadline.wait_for(asking)
        except Exception as error:
            detail = str(error) if isinstance(error, KefuError) else describe_error(error)
            if not asking.done():
                return endings.stopped(run, "time", "The model did not answer in the turn's time.", **attempts.notes)
            return endings.stopped(run, "model_error", detail, **attempts.notes)
        attempts.count(output)
        try:
            parsed = read_output(output, self.strategy)
        except FormatError as error:
            advice = say("en", "prompt.format_error", problem=error)
            if attempts.send_back("parse_failures", output, str(error), advice) > run.limits.format_retries:
                return endings.stopped(run, "format", str(error), **attempts.notes)
            return None
        if self.guide:
            parsed = self.guide.complete(run, request, parsed)
        return self._checked(run, output, parsed, attempts)

    def _checked(self, run: Run, output: AIMessage, parsed: Parsed, attempts: _Attempts) -> AIMessage | None:
        step = step_message(run, output, parsed) if parsed.calls else None
        calls = step.tool_calls if step else ()
        spoken = [str(c["args"].get(name, "")) for c in calls if (name := run.tools.speaks(c["name"]))]
        text = "\n".join(spoken) if step else parsed.answer or ""
        verdict = check(text, evidence_of(run)) if text else Verdict((), ())
        if verdict.problems:
            found = json.dumps([problem.text for problem in verdict.problems], ensure_ascii=False)
            kinds = ", ".join(dict.fromkeys(problem.kind for problem in verdict.problems))
            cause, advice = say("en", "prompt.blocked", kinds=kinds), say("en", "prompt.ungrounded", found=found)
            if attempts.send_back("blocked_replies", output, cause, advice) > _GROUNDING_RETRIES:
                return endings.stopped(run, "ungrounded", cause, **attempts.notes)
            return None
        if step:
            return noted(step, **attempts.notes)
        answer = endings.answered(run, text, verdict.sources, thought=parsed.thought, **attempts.notes)
        return answer.model_copy(update={"additional_kwargs": replayed(output)})
