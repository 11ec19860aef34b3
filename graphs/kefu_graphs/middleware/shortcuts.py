"""Skip the model where its next step is already settled: by a plan that it wrote, or by the results so far."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from langchain_core.messages import AIMessage, ToolCall

from kefu_graphs.context import TurnContext
from kefu_graphs.middleware.reply_check import ReplyCheck, last_remark
from kefu_graphs.nodes.hooks import Hook, SendBack, StepRequest
from kefu_graphs.nodes.steps import to_message
from kefu_graphs.nodes.turn_limits import normalised
from kefu_graphs.replies.gathering import evidence_of
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import (
    ROUTER,
    Note,
    calls_of,
    latest_results,
    note,
    result_of,
    results_of,
    tool_messages,
    with_note,
)
from kefu_tools.mentions.ids import ids_in


@dataclass
class Shortcuts(Hook):
    """Takes a plan's next step, or ends a turn that its results have decided, without asking the model.

    Attributes:
        is_decided: Takes the place of `results_decide`, for a small model.
    """

    replies: ReplyCheck
    is_decided: Callable[[TurnContext], bool] | None = None

    async def before_step(self, request: StepRequest) -> StepRequest | AIMessage:
        context = request.context
        steps = [message for message in context.turn if calls_of([message])]
        if not steps or note(steps[-1]).actor == ROUTER or request.prompt.corrections:
            return request
        if step := await self._planned_step(request):
            return step
        if self.is_decided:
            is_decided = await in_thread(self.is_decided, context)
        else:
            is_decided = await in_thread(results_decide, context, one_call_per_step=request.strategy.one_call_per_step)
        if is_decided and (reply := await self.replies.conclude(request)):
            return reply
        return request

    async def _planned_step(self, request: StepRequest) -> AIMessage | None:
        """The plan's next step, which goes through the reply check like any other."""
        context = request.context
        planned = request.strategy.planned_step(context.turn)
        if planned is None or any(result.ends for result in results_of(context.turn)):
            return None

        async def give_step(_: StepRequest) -> AIMessage:
            return to_message(context, planned)

        try:
            return with_note(await self.replies.wrap_step(request, give_step), Note(actor="plan"))
        except SendBack:
            return None


def results_decide(context: TurnContext, *, one_call_per_step: bool) -> bool:
    """Whether the results so far end the turn.

    A question or a hand-off does. So does a write, unless more may be coming, since several orders are to share one
    confirmation: the message has a number that no write has used, or has none and several records were looked up.
    Words beside the write are the model's reply, so then only an order that it has not even looked up is left to do.
    """
    tools, messages = context.tools, tool_messages(context.turn)
    writes = [result_of(message) for message in messages if tools.is_write(message.name)]
    reads = [result_of(message) for message in messages if not tools.is_write(message.name)]
    if any(result.ends for result in reads):
        return True
    if not any(result.proposal or result.ends for result in writes):
        return False
    numbers, calls = ids_in(context.request_text), calls_of(context.turn)
    if last_remark(context) and all(tools.is_write(each.name) for each in latest_results(context.turn)):
        is_order = evidence_of(context).is_order
        return not any(is_order(number.lstrip("#").upper()) for number in _unused(numbers, calls))
    if numbers:
        return not _unused(numbers, [call for call in calls if tools.is_write(call["name"])])
    if not one_call_per_step:
        return True
    records = {(source.kind, source.ref) for result in reads + writes for source in result.sources}
    records_of_kind = Counter(kind for kind, _ in records)
    return all(records_of_kind[source.kind] == 1 for result in writes for source in result.sources)


def _unused(numbers: list[str], calls: list[ToolCall]) -> list[str]:
    """The numbers that are in none of these calls' arguments."""
    arguments = normalised([call["args"] for call in calls])
    return [number for number in numbers if normalised(number) not in arguments]
