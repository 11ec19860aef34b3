"""The image blocks in a customer's message, which go to the model with its text."""

from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage

from kefu_tools.contract.errors import MessageError

# Stands for the text of a message that has only images. It is in no language.
NO_CAPTION = "📷"

_IMAGE_TYPES = ("image", "image_url")
_MOST_IMAGES = 8
_MOST_MEGABYTES = 10


def images_of(message: BaseMessage) -> list[dict[str, Any]]:
    """In LangChain's form or in a provider's, as they were given."""
    if not isinstance(message, HumanMessage) or isinstance(message.content, str):
        return []
    return [block for block in message.content if isinstance(block, dict) and block.get("type") in _IMAGE_TYPES]


def check_blocks(message: BaseMessage) -> None:
    """Raise `MessageError` if the message has more than text and a few images."""
    if isinstance(message.content, str):
        return
    for block in message.content:
        if isinstance(block, dict) and block.get("type") not in ("text", *_IMAGE_TYPES):
            raise MessageError(f"A message can hold text and images, but no block of type {block.get('type')!r:.40}.")
    images = images_of(message)
    if len(images) > _MOST_IMAGES or len(str(images)) > _MOST_MEGABYTES * 10**6:
        raise MessageError(f"A message can hold up to {_MOST_IMAGES} images, of {_MOST_MEGABYTES} MB in all.")
