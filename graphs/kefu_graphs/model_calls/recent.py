"""This process's latest model calls, by the id of the message that they led to.

A request repeats the whole prompt and the customer's words, so it is kept only in memory, and never stored.
"""

import threading
from collections.abc import Sequence

from cachetools import LRUCache

from kefu_graphs.model_calls.record import ModelCall

_MOST_CHARACTERS = 4_000_000  # About 200 calls.


def _characters(calls: Sequence[ModelCall]) -> int:
    return sum(len(call.output) + sum(len(part.text) for part in call.request) for call in calls)


_calls: LRUCache[str, Sequence[ModelCall]] = LRUCache(_MOST_CHARACTERS, getsizeof=_characters)
_lock = threading.Lock()


def keep(message_id: str, calls: Sequence[ModelCall]) -> None:
    if 0 < _characters(calls) <= _MOST_CHARACTERS:
        with _lock:
            _calls[message_id] = calls


def leading_to(message_id: str) -> Sequence[ModelCall]:
    """Empty if the message is old, or another process wrote it."""
    with _lock:
        return _calls.get(message_id, ())


def forget_all() -> None:
    with _lock:
        _calls.clear()
