"""Answer a message with images even if the model takes none."""

from dataclasses import dataclass, replace

from langchain_core.messages import AIMessage, BaseMessage

from kefu_graphs.images import images_of
from kefu_graphs.nodes.hooks import Hook, StepHandler, StepRequest, StopTurn
from kefu_graphs.state import Note, join_turns, note, with_note


@dataclass
class ImageFallback(Hook):
    """If a request with images fails, asks again without them. Otherwise they would fail every later turn too.

    Attributes:
        may_see: False for a model that is known to read only text, and would pass over an image without a word.
    """

    may_see: bool

    async def wrap_step(self, request: StepRequest, handler: StepHandler) -> AIMessage:
        if not any(map(_shows_images, join_turns(request.prompt.turns))):
            return await handler(request)
        if self.may_see:
            try:
                return await handler(request)
            except StopTurn as stop:
                if stop.reason != "model_error":
                    raise
        turns = [[_hidden(message) for message in turn] for turn in request.prompt.turns]
        step = await handler(replace(request, prompt=replace(request.prompt, turns=turns)))
        # Only now is it known that the images were the cause, and not an outage.
        for message in filter(_shows_images, join_turns(request.context.turns)):
            request.context.replace_message(_hidden(message))
        return step


def _shows_images(message: BaseMessage) -> bool:
    return bool(images_of(message)) and not note(message).images_hidden


def _hidden(message: BaseMessage) -> BaseMessage:
    return with_note(message, Note(images_hidden=True)) if images_of(message) else message
