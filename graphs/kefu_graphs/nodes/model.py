"""The model node: ask for the next step, parse it, and retry when it is sent back."""

from dataclasses import replace
from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig

from kefu_graphs.context import Resources, TurnContext
from kefu_graphs.model_calls import recent
from kefu_graphs.model_calls.record import Purpose
from kefu_graphs.nodes.arrival import needs_a_step, receive_message
from kefu_graphs.nodes.finishing import finish_turn
from kefu_graphs.nodes.hooks import (
    Decider,
    SendBack,
    StepHandler,
    StepLog,
    StepRequest,
    StopTurn,
    run_before_step,
    wrapped,
)
from kefu_graphs.nodes.steps import parse_output
from kefu_graphs.nodes.turn_limits import check_limits, check_retries
from kefu_graphs.outcomes import Usage
from kefu_graphs.replies import endings
from kefu_graphs.runtime.deadline import OutOfTime
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Note, State, with_note
from kefu_graphs.strategies import Prompt
from kefu_graphs.strategies.reasoning import has_bound_reasoning
from kefu_tools.contract.errors import KefuError
from kefu_tools.contract.redact import describe_error


async def model_node(state: State, config: RunnableConfig, *, resources: Resources, decider: Decider) -> dict[str, Any]:
    """Add the turn's next message: a step with tool calls, or the reply."""
    context = TurnContext(resources, state, config)
    with context.store.wording.in_use():
        await receive_message(context)
        if needs_a_step(context):
            prompt = Prompt.of(context, decider.model, decider.role)
            log = StepLog()
            request = StepRequest(context, decider.strategy, prompt, log)
            context.recorder.current_step = lambda: len(log.rejected)
            message = await next_message(request, decider)
            if not message.tool_calls:
                message = await finish_turn(request, decider, message)
            context.turn.append(with_note(message, log.as_note()))
            recent.keep(message.id or "", context.recorder.calls)
    return context.state_update()


async def next_message(request: StepRequest, decider: Decider) -> AIMessage:
    """Ask, through the hooks, until an output is accepted. Whatever the model does, this returns a message."""
    ask: StepHandler = wrapped(ask_model, decider.hooks, "wrap_step")
    try:
        while True:
            try:
                outcome = await run_before_step(decider.hooks, request)
                return outcome if isinstance(outcome, AIMessage) else await ask(outcome)
            except SendBack as problem:
                check_retries(request, problem)
                request = replace(request, prompt=request.prompt.with_correction(problem.output, problem.advice))
    except StopTurn as stop:
        reply = await in_thread(endings.stopped, request.context, stop.reason, stop.detail)
        return with_note(reply, Note(withheld=stop.withheld))


async def ask_model(request: StepRequest) -> AIMessage:
    """Return the step or the draft reply in the model's next output. Raises `SendBack` if it is malformed."""
    return parse_output(request.context, await call_model(request), request.strategy)


async def call_model(request: StepRequest, purpose: Purpose = "step") -> AIMessage:
    """Make one model call. Raises `StopTurn` if a limit of the turn is reached, or the model fails."""
    check_limits(request)
    log, strategy = request.log, request.strategy
    log.usage += Usage(model_calls=1)
    try:
        runnable, given = strategy.build(request.prompt)
        output = await request.context.invoke_model(runnable, given, purpose, kefu_strategy=strategy.name)
    except OutOfTime:
        raise StopTurn("time", "The model did not answer in the turn's time.") from None
    except Exception as error:
        raise model_failure(error) from error
    log.usage += Usage.of(output)
    log.model = str(output.response_metadata.get("model_name") or output.response_metadata.get("model") or "")
    log.prompt_digest = request.prompt.digest if has_bound_reasoning(output) else ""
    return output


def model_failure(error: Exception) -> StopTurn:
    """The stop for a model's error. If the provider refused the content, sending it again would fail every turn."""
    detail = str(error) if isinstance(error, KefuError) else describe_error(error)
    return StopTurn("model_error", detail, withheld=getattr(error, "refused_content", False))
