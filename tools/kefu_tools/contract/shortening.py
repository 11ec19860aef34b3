"""Keep a result within its size: long lists come in pages, and whatever is still too long loses its bulk."""

import json
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any, TypeVar

T = TypeVar("T")

_LEFT_OUT = "… {count} more left out"
_CUT = "… ({count} more characters left out)"


def page_of(entries: Sequence[T], page: int, size: int) -> tuple[Sequence[T], dict[str, int]]:
    """One page of the entries, and what a result must say of the rest."""
    end = page * size
    return entries[end - size : end], {"next_page": page + 1} if len(entries) > end else {}


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def shortened(data: dict[str, Any], longest: int) -> dict[str, Any]:
    """The data in at most so many characters of JSON, with a mark wherever something is left out.

    The bulkiest list or text is cut first, so that single facts, such as dates and verdicts, are the last to go.
    """
    whole = json.loads(as_json(data))
    short = deepcopy(whole)
    while (excess := len(as_json(short)) - longest) > 0:
        cuttable = [(path, part) for path, part in _parts(short) if _can_be_cut(part)]
        if not cuttable:
            return {"result": _first_of(as_json(whole), longest // 2)}
        path, part = max(cuttable, key=lambda found: _bulk(found[1]))
        # At most half of it goes at a time, so that several long parts share the loss.
        share = max(1 - excess / len(as_json(part)), 0.5)
        kept = min(int(_length(part) * share), _length(part) - 1)
        _at(short, path[:-1])[path[-1]] = _first_of(_at(whole, path), max(kept, 1))
    result: dict[str, Any] = short
    return result


def _parts(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Everything inside a JSON value, each with the keys that lead to it."""
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key), child
        yield from _parts(child, (*path, key))


def _at(value: Any, path: tuple[Any, ...]) -> Any:
    for key in path:
        value = value[key]
    return value


def _length(part: list[Any] | str) -> int:
    """Its entries or characters, less the room of a mark."""
    if isinstance(part, str):
        return len(part) - len(_CUT)
    return len(part) - (bool(part) and str(part[-1]).startswith(_LEFT_OUT[0]))


def _can_be_cut(part: object) -> bool:
    return isinstance(part, list | str) and _length(part) > (1 if isinstance(part, list) else len(_CUT))


def _bulk(part: list[Any] | str) -> int:
    """A list's size without its largest entry, which may be what needs cutting."""
    return len(as_json(part)) - (max(len(as_json(entry)) for entry in part) if isinstance(part, list) else 0)


def _first_of(part: Any, count: int) -> Any:
    if isinstance(part, str):
        return part[:count] + _CUT.format(count=len(part) - count)
    return [*deepcopy(part[:count]), _LEFT_OUT.format(count=len(part) - count)]
