"""What someone who is not signed in may do, under every strategy."""

import hashlib
from dataclasses import dataclass

from langchain_core.messages import AIMessage, ToolCall
from langchain_core.tools import BaseTool

from kefu_graphs.context import TurnContext
from kefu_graphs.nodes.hooks import Hook, StepHandler, StepRequest, StopTurn, ToolHandler
from kefu_graphs.nodes.tools import run_call
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import ROUTER, Note, calls_of, note, results_of, usage_of, with_note
from kefu_graphs.toolset import is_write
from kefu_tools.contract.declare import ShopTool
from kefu_tools.contract.results import Result
from kefu_tools.language import say
from kefu_tools.people.visitors import OPEN_TOOLS, asks_to_sign_in, sign_in_result
from kefu_tools.shop.visitors import is_visitor
from kefu_tools.store.visitors import record_tokens, tokens_spent

# Counted for a call to a model that reports no usage, which would otherwise never reach the cap.
_TOKENS_OF_A_CALL = 3000


def is_open_to_visitors(tool: BaseTool) -> bool:
    """A write never is. A shop's own tool must say so, with `metadata={"visitors": True}`."""
    if is_write(tool):
        return False
    if isinstance(tool, ShopTool) and tool.name in OPEN_TOOLS:
        return True
    return (tool.metadata or {}).get("visitors") is True


@dataclass
class Visitors(Hook):
    """Asks a visitor to sign in for any tool that is not open to them, and caps what they spend on the model.

    Attributes:
        router: Answers visitors with no model, once the day's tokens are spent.
        tokens_per_day: For all visitors together, by the shop's calendar.
    """

    router: Hook
    tokens_per_day: int

    async def before_step(self, request: StepRequest) -> StepRequest | AIMessage:
        context = request.context
        if not is_visitor(context.call.customer):
            return request
        steps = [message for message in context.turn if calls_of([message])]
        if steps and note(steps[-1]).actor == ROUTER:
            return await self.router.before_step(request)
        if await in_thread(tokens_spent, context.store.database, context.store.now().date()) < self.tokens_per_day:
            return request
        if steps or request.prompt.corrections:
            raise StopTurn("tokens", "Visitors have spent the day's server.visitor_tokens_per_day.")
        return await self.router.before_step(request)

    async def wrap_step(self, request: StepRequest, handler: StepHandler) -> AIMessage:
        try:
            return await handler(request)
        finally:
            await _record_usage(request)

    async def wrap_tool(self, context: TurnContext, call: ToolCall, handler: ToolHandler) -> Result:
        if not is_visitor(context.call.customer):
            return await handler(context, call)
        tool = context.tools.get(call["name"])
        if tool is None:  # It is refused as unknown, and no middleware gets to answer it.
            return await run_call(context, call)
        if is_open_to_visitors(tool):
            return await handler(context, call)
        return sign_in_result(context.language)

    async def after_turn(self, request: StepRequest, reply: AIMessage) -> AIMessage:
        context = request.context
        if not is_visitor(context.call.customer):
            return reply
        await _record_usage(request)
        if _asks_in_vain(context, reply):
            text = sign_in_result(context.language).text
            reply = context.reply_message(text, Note(status="needs_input"), actor=ROUTER)
        elif not any(map(asks_to_sign_in, results_of(context.turn))):
            return reply
        # The question is asked afresh after the sign-in. Until then, the offer may be made any number of times.
        dropped = {"task": None, "suspended": None, "choices": ()}
        focus = context.dialogue.focus.model_copy(update={"orders": (), "request": None})
        context.dialogue = context.dialogue.model_copy(update=dropped | {"focus": focus})
        return with_note(reply, Note(needs_sign_in=True))


def _asks_in_vain(context: TurnContext, reply: AIMessage) -> bool:
    """Whether the reply asks for an order's number, or for anything else that only a closed tool would take."""
    task = context.dialogue.task
    tool = context.tools.get(task.tool) if task else None
    if tool and not is_open_to_visitors(tool):
        return True
    return say(context.language, "people.which_number") in reply.text


async def _record_usage(request: StepRequest) -> None:
    context = request.context
    if not is_visitor(context.call.customer):
        return
    usage = usage_of(context.turn) + request.log.usage
    if tokens := (usage.input_tokens + usage.output_tokens) or usage.model_calls * _TOKENS_OF_A_CALL:
        turn = hashlib.sha256(f"{context.call.thread}\n{context.turn[0].id}".encode()).hexdigest()
        await in_thread(record_tokens, context.store.database, context.store.now().date(), turn, tokens)
