"""Read a message as a pick among the choices that were offered: by label, by position, or by a plain yes."""

import re
import unicodedata
from collections.abc import Sequence

from kefu_graphs.dialogue.answers import read_answer
from kefu_graphs.dialogue_state import Choice
from kefu_tools.language import Language
from kefu_tools.mentions.answers import find_option, is_a_question

_POSITIONS = (
    r"the first|first (?:one|option|order)|^first(?: please| pls)?$|1st|top one|former|第[一1]|上面|前面|前者",
    r"second|2nd|第[二2两]",
    r"third|3rd|第[三3]",
    r"fourth|4th|第[四4]",
    r"fifth|5th|第[五5]",
)
_LAST = r"last one|the last\W*$|latter|bottom|最后|下面|后面|后者"
_REJECTED_POSITION = re.compile(
    r"\b(?:not|except) (?:the )?(?:first|second|third|last)|(?:不是|不要|除了)[第最前后]", re.I
)
_NUMBER = re.compile(r"(?:number|no|option|选)?\s*([1-9])")
_NONE = re.compile(
    r"\b(?:none|neither|not (?:any|either|those|these))\b|都不是|都不对|不是这[些几两]|没有这", re.IGNORECASE
)
_LONGEST_PICK = 40


def picked_choice(text: str, choices: Sequence[Choice], language: Language) -> Choice | None:
    text = _plain(text)
    for choice in choices:
        if text == _plain(choice.label):
            return choice
    if len(choices) == 1:
        request = choices[0].task.words if choices[0].task else ""  # A yes may repeat its verb: "yes, cancel it".
        if read_answer(text, request, language).kind == "yes":
            return choices[0]
    if not choices or len(text.encode()) > _LONGEST_PICK:
        return None
    if number := _NUMBER.fullmatch(text):
        return choices[int(number[1]) - 1] if int(number[1]) <= len(choices) else None
    if (position := position_in(text, len(choices))) is not None:
        return choices[position]
    named: Choice | None = find_option(text, {choice.label: choice for choice in choices if len(choice.label) > 3})
    return None if is_a_question(text) else named


def position_in(text: str, count: int) -> int | None:
    """The index that words such as "the second" point to, in a list of this length."""
    if _REJECTED_POSITION.search(text):
        return None
    for index, position in enumerate(_POSITIONS[:count]):
        # "One second" and "a second" only ask for time.
        if re.search(rf"(?<!one )(?<!\ba )(?<![a-z])(?:{position})(?![a-z])", _plain(text)):
            return index
    return count - 1 if count and re.search(_LAST, _plain(text)) else None


def rejects_choices(text: str, language: Language) -> bool:
    """Whether the message says that none of the choices is meant."""
    typed = read_answer(text, "", language)
    return bool(_NONE.search(text)) or (typed.kind == "no" and not typed.rest)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip(" .!。")
