"""Mark what Claude is to cache. Unlike other models, it caches only what a request asks it to.

A request gets two marks. One is on the system message, which with the tools is the same for every customer. The other
is on the request itself, and the provider moves it to the last block, so that the next step reads this one's prompt.
A review is never continued, so its only mark is after the reviewer's instructions.
"""

from typing import Any

from langchain_core.runnables import RunnableConfig

CACHE_CONTROL = "cache_control"
EPHEMERAL = {"type": "ephemeral"}


def is_review(config: RunnableConfig | None) -> bool:
    return (config or {}).get("metadata", {}).get("kefu_role") == "reviewer"


def end_of_shared_prefix(message_count: int, *, review: bool) -> int:
    """The index of the last message that every request of this kind has."""
    return max(message_count - 2, 0) if review else 0


def marked(content: Any) -> Any:
    """A message's text as a block with a mark. Empty text cannot take one, and blocks are left as they were given."""
    if not content or not isinstance(content, str):
        return content
    return [{"type": "text", "text": content, CACHE_CONTROL: EPHEMERAL}]


def has_marks(*contents: Any) -> bool:
    """Whether the caller has marked any of these messages' contents. A request may have only four marks."""
    blocks = [block for content in contents if isinstance(content, list) for block in content]
    return any(isinstance(block, dict) and CACHE_CONTROL in block for block in blocks)
