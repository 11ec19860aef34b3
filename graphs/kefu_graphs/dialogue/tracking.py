"""Update the dialogue state after a reply, whichever strategy wrote it."""

from langchain_core.messages import BaseMessage

from kefu_graphs.context import TurnContext
from kefu_graphs.state import calls_of, note


def track_reply(context: TurnContext, reply: BaseMessage) -> None:
    context.dialogue = context.dialogue.model_copy(update={"confirmation": note(reply).pending})


def is_gathering_a_write(context: TurnContext, reply: BaseMessage) -> bool:
    writes = any(context.tools.is_write(call["name"]) for call in calls_of(context.turn))
    return writes and note(reply).status == "needs_input"
