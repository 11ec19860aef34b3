"""The examples in the subjects' folders: messages for the intent classifier, and worked turns for a small model."""

import tomllib
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from kefu_tools.contract.intents import DETAILS, SMALL_TALK
from kefu_tools.contract.worked import WorkedExample
from kefu_tools.language import Language
from kefu_tools.subjects import SUBJECTS, built_in_intents

_FOLDER = Path(__file__).parent
_JOINED_PER_INTENT = 400
_SHARE_WITH_SMALL_TALK = 0.15
_FEWEST_EXAMPLES = 200  # An intent with far fewer than the others would seldom be chosen.
_LONGEST_SMALL_TALK = 18  # In bytes, which is about as many words in either language.


def written_examples(language: Language) -> dict[str, list[str]]:
    """The messages of each intent, as its subject's folder has them."""
    examples = {}
    for subject in SUBJECTS:
        for intent, lines in _read(_FOLDER / subject.name / "examples" / f"{language}.toml").items():
            examples[intent] = lines.splitlines()
    return examples


def training_examples(language: Language) -> dict[str, list[str]]:
    return with_joined_examples(written_examples(language))


def with_joined_examples(written: dict[str, list[str]]) -> dict[str, list[str]]:
    """Add messages that are made of two, as customers' are: a fault and a request, or a greeting and a question."""
    random, examples = Random(0), {intent.name: list(written[intent.name]) for intent in built_in_intents()}
    small_talk = [text for each in built_in_intents() if each.role == SMALL_TALK for text in written[each.name]]
    small_talk = [text for text in small_talk if len(text.encode()) <= _LONGEST_SMALL_TALK]
    for intent in built_in_intents():
        own = written[intent.name]
        for pair in intent.made_of:
            for _ in range(_JOINED_PER_INTENT // len(intent.made_of)):
                halves = [random.choice(written[name]) for name in pair]
                examples[intent.name].append(" ".join(random.sample(halves, 2)))
        if intent.role not in (SMALL_TALK, DETAILS):
            for text in random.choices(own, k=max(int(_SHARE_WITH_SMALL_TALK * len(own)), _FEWEST_EXAMPLES - len(own))):
                examples[intent.name].append(f"{random.choice(small_talk)} {text}")
    return examples


def worked_examples() -> list[WorkedExample]:
    return [WorkedExample(**fields) for table in _worked_tables() for fields in table.get("worked", ())]


def worked_orders() -> dict[str, str]:
    """The orders of the customer in the worked examples: each id's gist."""
    return {gist.partition(":")[0]: gist for table in _worked_tables() for gist in table.get("listing", ())}


@cache
def _worked_tables() -> list[dict[str, Any]]:
    return [_read(path) for path in sorted(_FOLDER.glob("*/worked.toml"))]


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))
