"""Worked examples of the built-in tools, for a small model's prompt."""

import re
import tomllib
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

from kefu_tools.contract.declare import Example
from kefu_tools.language import BUILT_IN

_FOLDER = Path(__file__).parent
_SLOT = re.compile(r"\{(\w+)\}")


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def _paired(forms: list[str], pieces: dict[str, list[str]]) -> Iterator[str]:
    """Each form, as often as its longest list of pieces needs. The lists turn independently."""
    wheels = {name: cycle(values) for name, values in pieces.items()}

    def filled(form: str) -> str:
        return _SLOT.sub(lambda slot: filled(next(wheels[slot[1]])), form)

    for form in forms:
        yield from (filled(form) for _ in range(max(len(pieces[name]) for name in _SLOT.findall(form))))


def built_in_examples() -> list[Example]:
    actions, examples = _read("actions"), []
    for language in BUILT_IN:
        wording = _read(language)
        steps = {name: step | {"reply": wording["replies"].get(step.get("reply"))} for name, step in actions.items()}
        for group, lines in wording["messages"].items():
            instead = steps.get(steps[group].get("unnumbered", ""))
            step = steps[group] | {"unnumbered": instead and Example("unnumbered", language, "", **instead)}
            texts = [*lines.splitlines(), *_paired(wording["pairings"].get(group, []), wording["pieces"])]
            examples += [Example(group, language, text, **step) for text in texts]
    return examples
