"""Telling that a message asks for a person, with no model of any kind."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kefu_graphs.middleware.small_model.library import Library

_LONGEST, _EXAMPLES_EACH, _SURE = 80, 12, 0.6


@cache
def _library() -> "Library":
    from kefu_graphs.middleware.small_model.library import Library
    from kefu_tools.examples import built_in_intents

    # A few messages of the other intents are enough here, and quick to learn.
    return Library(
        [
            intent
            if intent.call == "hand_off" or intent.name in ("policy", "depends", "greeting", "closing")
            else intent.model_copy(
                update={"messages": intent.messages[:: max(1, len(intent.messages) // _EXAMPLES_EACH)]}
            )
            for intent in built_in_intents()
        ]
    )


def asks_for_a_person(text: str) -> bool:
    """Only for a short message that asks for nothing else. Any other is for the agent, which can hand off too."""
    if len(text) > _LONGEST:
        return False
    best = _library().matches(text)[0]
    return best.intent.call == "hand_off" and best.score >= _SURE
