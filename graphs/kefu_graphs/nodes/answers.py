"""Telling a plain yes or no from everything else, by lists of words: no model decides that a customer agreed."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, Literal

from kefu_graphs.phrases import say
from kefu_tools.contract.errors import ConfirmationError
from kefu_tools.language import BUILT_IN, Language, shop_languages

Reading = Literal["yes", "no", "unclear", "other"]
_Lists = dict[str, set[str]]

_LONGEST = 60
# Punctuation other than a question mark, and what only changes an emoji's look.
_SEPARATORS = re.compile(r"[\s,.!¡~。、،।…'’\"“”「」\-–—\ufe0f\U0001f3fb-\U0001f3ff]+")
_QUESTION_MARK = re.compile("[?¿؟]")
_LETTER = "[a-zа-я]"
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\u3040-\u9fff]+")


def _folded(text: str) -> str:
    """Without case or accents, which people leave out when they type."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(letter))
    return _SEPARATORS.sub(" ", "".join(letters)).strip()


@cache
def _other_languages() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parents[1] / "wording" / "answers.toml").read_text(encoding="utf-8"))


def _vocabulary(language: Language) -> tuple[_Lists, _Lists]:
    """Every language's words by their kind, and its verbs by their action. A customer may answer in any language."""
    words: _Lists = defaultdict(set)
    verbs: _Lists = defaultdict(set)
    spoken = [say.entry(each, "answers") for each in (*BUILT_IN, *shop_languages())]
    for table in [*spoken, *_other_languages().values()]:
        for kind in table.keys() - {"verbs"}:
            words[kind].update(map(_folded, table[kind]))
        for action, forms in table.get("verbs", {}).items():
            verbs[action].update(map(_folded, forms))
    words["yes"].update(map(_folded, _other_languages().get(language, {}).get("own_yes", ())))
    return words, verbs


def _any_of(phrases: set[str]) -> re.Pattern[str]:
    """The longest that fits, and never a part of a spelled word."""
    alternatives = "|".join(map(re.escape, sorted(phrases, key=lambda phrase: (-len(phrase), phrase))))
    within_a_word = f"(?<={_LETTER})(?={_LETTER})"
    return re.compile(f"(?!{within_a_word})(?:{alternatives or '(?!)'})(?!{within_a_word})")


def read_answer(text: str, question: str, language: Language) -> Reading:
    """What a message says to a confirmation: `unclear` is neither an answer nor a request, and `other` is a request.

    `question` is what was asked. Its verb may be repeated: "yes, cancel it" answers a cancellation, not a refund.
    """
    if len(text := _folded(text)) > _LONGEST:
        return "other"
    words, verbs = _vocabulary(language)
    asked = [forms for forms in verbs.values() if _any_of(forms).search(_folded(question))]
    echoes = {verb for forms in asked for verb in forms}
    kinds = {word: kind for kind in ("fillers", "objects", "yes", "unsure", "no") for word in words[kind]}
    known = _any_of({*kinds, *echoes})
    if not _WORD.search(rest := _QUESTION_MARK.sub("", known.sub(" ", text))):
        found = set(known.findall(text))
        said = {"verb" if word in echoes else kinds[word] for word in found} - {"fillers"}
        if "objects" in said and said != {"objects", "yes", "verb"}:
            return "other"
        if rest.strip() or _QUESTION_MARK.search(text):
            return "unclear"
        # "Cancel" alone may mean the order or the question, and "refund it" only a part of what was asked.
        is_plain = said == {"verb"} and len(asked) == 1 and not found & words["no"]
        if is_plain or said - {"verb", "objects"} == {"yes"}:
            return "yes"
        return "no" if said - {"verb"} == {"no"} else "unclear"
    requests = _any_of(words["requests"].union(*verbs.values()) - echoes)
    is_request = len(_WORD.findall(rest)) > 2 or re.search(r"\d", rest) or requests.search(text)
    return "other" if is_request or len(_WORD.findall(text)) > 3 else "unclear"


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
