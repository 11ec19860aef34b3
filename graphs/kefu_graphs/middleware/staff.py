"""The agent does not speak after a person has joined."""

from langchain_core.messages import AIMessage

from kefu_graphs.nodes.hooks import Hook, StepRequest
from kefu_graphs.runtime.workers import in_thread
from kefu_graphs.state import Note, note
from kefu_graphs.threads.staff import is_for_staff


class YieldToStaff(Hook):
    """Drops a reply that was still being written when a person took the thread, with any confirmation in it."""

    async def after_turn(self, request: StepRequest, reply: AIMessage) -> AIMessage:
        context, ending = request.context, note(reply)
        if ending.status == "handed_off" or not await in_thread(is_for_staff, context):
            return reply
        if ending.pending:
            await in_thread(context.store.confirmations.answer, ending.pending.id, context.call.customer, "lapsed")
        # Providers refuse an empty message, so later prompts leave this turn out.
        return context.reply_message("", Note(status="handed_off", withheld=True))
