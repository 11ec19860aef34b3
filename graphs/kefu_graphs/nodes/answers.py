"""Telling a plain yes or no from everything else. Anything more than that is a new message, and confirms nothing."""

import re
import unicodedata
from typing import Any

from kefu_graphs.run import say
from kefu_tools.contract.errors import ConfirmationError

_SEPARATORS = re.compile(r"[\s,.!~。、…'’\"“”]+")


def _phrases(kind: str) -> list[str]:
    return [*say.entry("en", f"answers.{kind}"), *say.entry("zh", f"answers.{kind}")]


def _made_of(text: str, phrases: list[str], fillers: list[str]) -> bool:
    longest_first = sorted({*phrases, *fillers}, key=len, reverse=True)
    pattern = "|".join(rf"(?<![a-z]){re.escape(phrase)}(?![a-z])" for phrase in longest_first)
    return not re.sub(pattern, "", text).strip() and any(found in phrases for found in re.findall(pattern, text))


def plain_answer(text: str, question: str) -> bool | None:
    """`question` is what was asked. Its verb may be repeated: "yes, cancel it" answers a cancellation, not a refund."""
    text = _SEPARATORS.sub(" ", unicodedata.normalize("NFKC", text).casefold()).strip()
    if len(text) > 60:
        return None
    echoed = [verb for verb in _phrases("verbs") if verb in question.casefold()]
    fillers = [*_phrases("fillers"), *echoed]
    if _made_of(text, _phrases("yes"), fillers):
        return True
    return False if _made_of(text, [word for word in _phrases("no") if word not in echoed], fillers) else None


def read_resume(value: Any, confirmation_id: str) -> bool | str:
    """What `Command(resume=…)` carries: a yes, a no, or a message that the customer typed instead."""
    if isinstance(value, dict):
        if value.get("id", confirmation_id) != confirmation_id:
            raise ConfirmationError(f"Confirmation {value['id']} is not the one that is pending.")
        value = value.get("confirm", value.get("approved"))
    if isinstance(value, str) and re.fullmatch(r"CF\d[A-Z\d]{9}", value):
        return read_resume({"id": value, "confirm": True}, confirmation_id)
    if isinstance(value, bool) or (isinstance(value, str) and value.strip()):
        return value
    raise ConfirmationError('Resume with True, False, the customer\'s words, or {"id": …, "confirm": True}.')
