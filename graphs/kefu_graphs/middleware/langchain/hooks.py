"""The two hooks that run LangChain middleware: one outside the router and the reply check, and one inside them.

Middleware may reword a message, answer in the model's place, or change a call. It is given only copies and public
fields, and whatever it returns is parsed and checked as a model's output would be.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from langchain.agents.middleware import ExtendedModelResponse, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolCall, ToolMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.prebuilt.tool_node import ToolCallRequest

from kefu_graphs.context import TurnContext
from kefu_graphs.middleware.langchain.stack import MiddlewareStack
from kefu_graphs.middleware.reply_check import ReplyCheck
from kefu_graphs.nodes.hooks import Hook, SendBack, StepHandler, StepRequest, StopTurn, ToolHandler
from kefu_graphs.nodes.model import model_failure
from kefu_graphs.nodes.steps import to_message
from kefu_graphs.nodes.tool_calls import answer_in, tool_runtime
from kefu_graphs.replies import endings
from kefu_graphs.runtime.deadline import OutOfTime
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import (
    Messages,
    Note,
    calls_of,
    join_turns,
    note,
    result_of,
    split_turns,
    text_digest,
    tool_messages,
    with_note,
    with_text,
)
from kefu_graphs.strategies.parsing import Call, Parsed
from kefu_tools.contract.inputs import storable
from kefu_tools.contract.redact import log_failure
from kefu_tools.contract.results import Result
from kefu_tools.contract.user_tools import json_or_text, read_message


@dataclass
class OuterMiddleware(Hook):
    """Runs `before_agent`, `before_model` and `after_agent`.

    It comes before the router, the aids and the reviewer, so that none of them sees words that a hook has redacted.
    """

    stack: MiddlewareStack
    replies: ReplyCheck

    async def before_step(self, request: StepRequest) -> StepRequest | AIMessage:
        context = request.context
        is_first_call = not calls_of(context.turn) and not request.prompt.corrections
        messages = join_turns(context.visible_turns)
        for hook in ("before_agent", "before_model") if is_first_call else ("before_model",):
            with _stopping_on_error(withheld=True):
                outcome = await self.stack.run(hook, context, messages)
            messages = outcome.messages
            _store_rewording(context, messages)
            if outcome.jump_to == "end":
                return await self._end_with(request, messages[-1])
        # Messages that a hook adds or drops change only this prompt. The thread keeps its own.
        return replace(request, prompt=replace(request.prompt, turns=split_turns(messages)))

    async def after_turn(self, request: StepRequest, reply: AIMessage) -> AIMessage:
        """A hook may replace a plain answer, with words that pass the reply check. It cannot touch a confirmation."""
        context = request.context
        try:
            outcome = await self.stack.run("after_agent", context, [*join_turns(context.visible_turns), reply])
            last = outcome.messages[-1]
        except Exception as error:
            log_failure("The after_agent hook", error)
            last = AIMessage("")
        if last.text == reply.text or note(reply).status != "answered":
            return reply
        return await self._end_with(request, last)

    async def _end_with(self, request: StepRequest, message: BaseMessage) -> AIMessage:
        """End the turn with a hook's own message, if it is one and passes the reply check."""
        text = storable(str(message.text)).strip() if isinstance(message, AIMessage) else ""
        if not text:
            return await in_thread(endings.stopped, request.context, "model_error", "Middleware gave no reply.")
        verdict = await self.replies.verdict(request, text)
        if verdict.cause:
            request.log.rejected.append(verdict.cause)
            return await in_thread(endings.stopped_message, request.context, "ungrounded", verdict.cause)
        return await in_thread(endings.answered, request.context, text, verdict.sources)


@dataclass
class InnerMiddleware(Hook):
    """Runs `wrap_model_call`, `after_model` and `wrap_tool_call`. Under every strategy, they see native tool calls."""

    stack: MiddlewareStack

    async def wrap_step(self, request: StepRequest, handler: StepHandler) -> AIMessage:
        context = request.context
        with _stopping_on_error(withheld=False):
            output = await context.call.deadline.wait_for(self._call_model(request, handler))
            history = join_turns(context.visible_turns)
            outcome = await self.stack.run("after_model", context, [*history, output])
        known = {message.id for message in history}
        added = [message for message in outcome.messages if message.id not in known]
        if outcome.jump_to == "model":
            advice = str(added[-1].text) if added and added[-1].id != output.id else "Try again."
            raise SendBack(str(output.text), "Middleware sent the output back.", advice, "format")
        outputs = [message for message in added if isinstance(message, AIMessage)]
        if not outputs:
            raise StopTurn("model_error", "Middleware removed the model's output.")
        return _as_step(context, outputs[-1], refusals=tool_messages(added))

    async def _call_model(self, request: StepRequest, handler: StepHandler) -> AIMessage:
        context, prompt = request.context, request.prompt
        errors: list[BaseException] = []

        async def call(changed: ModelRequest[Any]) -> ModelResponse[Any]:
            try:
                message = await handler(_apply_changes(request, changed))
            except StopTurn as stop:
                if stop.__cause__ is None:
                    raise
                errors.append(stop.__cause__)
                raise stop.__cause__ from None  # The model's own error, for a retry or a fallback.
            if not message.content:
                message = with_text(message, note(message).remark)
            return ModelResponse([message])

        offered = [context.tools.get(schema["function"]["name"]) for schema in prompt.tools]
        model_request: ModelRequest[Any] = ModelRequest(
            model=prompt.model,
            messages=self.stack.state(context, join_turns(prompt.turns))["messages"],
            system_message=prompt.system,
            tools=[tool for tool in offered if tool],
            state=self.stack.state(context, join_turns(context.visible_turns)),  # type: ignore[arg-type]
            runtime=context.runtime,
        )
        response = await self.stack.wrap("wrap_model_call", call)(model_request)
        if isinstance(response, ExtendedModelResponse):
            self.stack.apply(context, getattr(response.command, "update", None) or {})
            response = response.model_response
        output: AIMessage = response if isinstance(response, AIMessage) else response.result[-1]
        if quoted := _quoted_error(errors, output):
            raise quoted
        return output

    async def wrap_tool(self, context: TurnContext, call: ToolCall, handler: ToolHandler) -> Result:
        results: dict[str | None, Result] = {}
        errors: list[BaseException] = []

        async def run(changed: ToolCallRequest) -> ToolMessage:
            try:
                result = await handler(context, {**changed.tool_call, "id": call["id"]})
            except Exception as error:
                errors.append(error)
                raise
            message = context.tool_message(call, result)
            results[message.text] = result_of(message)
            return message

        runtime = tool_runtime(context, call["id"] or "")
        state = self.stack.state(context, join_turns(context.visible_turns))
        given = state["messages"][-1].tool_calls[calls_of(context.turn[-1:]).index(call)]
        request = ToolCallRequest(given, context.tools.get(call["name"]), state, replace(runtime, state=state))
        output = await context.call.deadline.wait_for(self.stack.wrap("wrap_tool_call", run)(request))
        message = answer_in(context, output, call["id"] or "")
        while context.tool_updates:
            self.stack.apply(context, context.tool_updates.pop(0))
        if quoted := _quoted_error(errors, message):
            raise quoted

        if message.text in results:
            return results[message.text]
        if results:
            return _reworded(list(results.values())[-1], str(message.text))
        if context.tools.is_write(call["name"]):  # Only the tool itself can propose a write, or say that it was made.
            return Result(outcome="invalid", data={"message": "Not run: this action is not available."})
        return read_message(call["name"], message.model_copy(update={"artifact": None}))


@contextmanager
def _stopping_on_error(*, withheld: bool) -> Iterator[None]:
    """Turn a hook's error into a stopped turn. One that refuses a message would otherwise refuse every later turn."""
    try:
        yield
    except (SendBack, StopTurn):
        raise
    except OutOfTime:
        raise StopTurn("time", "The model or its middleware did not answer in the turn's time.") from None
    except Exception as error:
        stop = model_failure(error)
        stop.withheld = stop.withheld or withheld
        raise stop from None


def _quoted_error(errors: list[BaseException], message: BaseMessage) -> BaseException | None:
    """The error that the message quotes. LangChain's retries end with such a message, which no customer may read."""
    return next((error for error in errors if str(error) and str(error) in message.text), None)


def _apply_changes(request: StepRequest, changed: ModelRequest[Any]) -> StepRequest:
    """The step's request, with what middleware has changed in LangChain's."""
    tools = request.context.tools
    schemas = [
        tools.schema(tool.name) if not isinstance(tool, dict) and tools.get(tool.name) else convert_to_openai_tool(tool)
        for tool in changed.tools
    ]
    options = {**request.prompt.options, **changed.model_settings}
    if changed.model is not request.prompt.model:  # The embedded model's own options mean nothing to another.
        options = dict(changed.model_settings)
    if changed.tool_choice:
        options["tool_choice"] = changed.tool_choice
    system = changed.system_message or SystemMessage("")
    turns = split_turns(changed.messages)
    prompt = replace(request.prompt, model=changed.model, system=system, tools=schemas, turns=turns, options=options)
    return replace(request, prompt=prompt)


def _as_step(context: TurnContext, output: AIMessage, refusals: list[ToolMessage]) -> AIMessage:
    """Make the step afresh from what middleware returned. A call that a hook has answered itself will not run."""
    details, text = note(output), storable(str(output.text))
    faults = details.faults | {message.tool_call_id: str(message.text) for message in refusals}
    calls = tuple(Call(call["name"], call["args"], faults.get(call["id"] or "", "")) for call in output.tool_calls)
    if not calls and not text.strip():
        raise StopTurn("model_error", "Middleware left the model's output empty.")
    remark = text or (details.remark if calls else "")
    return to_message(context, Parsed(details.thought, calls, remark, details.plan), output)


def _store_rewording(context: TurnContext, messages: Messages) -> None:
    """Keep what a hook has changed in the text of the customer's messages and of results, such as a redaction."""
    stored = {message.id: message for message in join_turns(context.turns)}
    for message in messages:
        old = stored.get(message.id)
        if not isinstance(old, HumanMessage | ToolMessage) or message.text == old.text:
            continue
        text = storable(str(message.text))
        new = with_note(with_text(old, text), Note(sent_as=text_digest(old), rest=text if note(old).rest else ""))
        if isinstance(old, ToolMessage):
            artifact = _reworded(result_of(old), text).model_dump(mode="json", exclude_defaults=True)
            new = new.model_copy(update={"artifact": artifact})
        context.replace_message(new)


def _reworded(result: Result, text: str) -> Result:
    """The result with new text for the model. What code wrote for the customer stays, and so does any proposal."""
    data = json_or_text(text)
    return result.model_copy(update={"data": data if isinstance(data, dict) else {"result": data}, "reworded": True})
