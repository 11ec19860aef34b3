"""Read a message as a yes or no to a confirmation. Lists of words decide: no model decides that a customer agreed."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from kefu_graphs.phrases import say
from kefu_tools.contract.errors import ConfirmationError
from kefu_tools.language import BUILT_IN, Language, shop_languages

# `unclear` is neither an answer nor a request, such as "hmm". `other` is a message to be answered in its own right.
AnswerKind = Literal["yes", "no", "unclear", "other"]

_LONGEST_ANSWER = 60
# Punctuation other than a question mark, and what only changes an emoji's look.
_SEPARATORS = re.compile(r"[\s,.!¡~。、،।…'’\"“”「」\-–—\ufe0f\U0001f3fb-\U0001f3ff]+")
_QUESTION_MARK = re.compile("[?¿؟]")
_CLAUSE_END = re.compile(r"[\s,.!;，。！；、~～]+")
# In Chinese, a space ends a clause too.
_CLAUSE = re.compile(r".+?(?:[,.!;?，。！；？\n]+|(?<=[\u3400-\u9fff]) +|$)", re.DOTALL)
_HAN = re.compile(r"[\u3400-\u9fff]")
_INSIDE_A_WORD = "(?<=[a-zа-я])(?=[a-zа-я])"
_CONFIRMATION_ID = re.compile(r"CF\d[A-Z\d]{9}")


@dataclass(frozen=True)
class TypedAnswer:
    """What a message says to a confirmation. `rest` is what follows its yes or no, and is still to be answered."""

    kind: AnswerKind
    rest: str = ""


def read_answer(text: str, question: str, language: Language) -> TypedAnswer:
    """Read a message. It may repeat the verb of the `question`: "yes, cancel it" confirms only a cancellation."""
    vocabulary = _Vocabulary(question, language)
    whole = vocabulary.plain_answer(text)
    if whole != "other":
        return TypedAnswer(whole)
    for gap in _CLAUSE_END.finditer(text[:_LONGEST_ANSWER]):
        opening, rest = text[: gap.start()], text[gap.end() :]
        kind = vocabulary.plain_answer(opening)
        # In English a space ends no answer: "no tracking number yet?" and "exactly how much?" are only questions.
        is_punctuated = bool(gap[0].strip() or _HAN.search(opening))
        if kind == "yes" and vocabulary.leaves_yes_standing(opening, rest, is_punctuated):
            return TypedAnswer("yes", rest)
        if kind == "no" and is_punctuated:
            return _giving_up(rest, vocabulary) or TypedAnswer("no", rest)
    return _giving_up(text, vocabulary) or TypedAnswer("other")


def _giving_up(text: str, vocabulary: "_Vocabulary") -> TypedAnswer | None:
    """A no, if a clause drops the matter. Whatever follows the last such clause is still to be answered."""
    for clause in reversed(list(_CLAUSE.finditer(text))):
        if vocabulary.gives_up(clause[0]):
            rest = text[clause.end() :].strip()
            return TypedAnswer("no", rest if vocabulary.plain_answer(rest) == "other" else "")
    return None


def read_resume(value: Any, confirmation_id: str) -> bool | str:
    """Read what `Command(resume=…)` carries: a yes, a no, or a message that the customer typed instead."""
    if isinstance(value, str) and _CONFIRMATION_ID.fullmatch(value):
        value = {"id": value, "confirm": True}
    if isinstance(value, dict):
        if value.get("id", confirmation_id) != confirmation_id:
            raise ConfirmationError(f"Confirmation {value['id']} is not the one that is pending.")
        value = value.get("confirm", value.get("approved"))
    if isinstance(value, bool) or (isinstance(value, str) and value.strip()):
        return value
    raise ConfirmationError('Resume with True, False, the customer\'s words, or {"id": …, "confirm": True}.')


class _Vocabulary:
    """The words of every language, by kind, since a customer may answer in any. `wording/en/answers.toml` explains."""

    def __init__(self, question: str, language: Language) -> None:
        self._words: dict[str, set[str]] = defaultdict(set)
        verbs: dict[str, set[str]] = defaultdict(set)
        tables = [say.entry(each, "answers") for each in (*BUILT_IN, *shop_languages())]
        for table in [*tables, *_other_languages().values()]:
            for kind in table.keys() - {"verbs"}:
                self._words[kind].update(map(_folded, table[kind]))
            for action, forms in table.get("verbs", {}).items():
                verbs[action].update(map(_folded, forms))
        self._words["yes"].update(map(_folded, _other_languages().get(language, {}).get("own_yes", ())))
        asked_actions = [forms for forms in verbs.values() if _any_of(forms).search(_folded(question))]
        self._asks_one_action = len(asked_actions) == 1
        self._verbs = {verb for forms in asked_actions for verb in forms}
        self._other_verbs = {verb for forms in verbs.values() for verb in forms if len(verb) > 1} - self._verbs
        self._kinds = {
            word: kind for kind in ("fillers", "objects", "yes", "unsure", "no") for word in self._words[kind]
        }
        self._known = _any_of({*self._kinds, *self._verbs})

    def plain_answer(self, text: str) -> AnswerKind:
        """Read a message that must consist of listed words and nothing else."""
        text = _folded(text)
        unknown = _QUESTION_MARK.sub("", self._known.sub(" ", text)).strip()
        if len(text) > _LONGEST_ANSWER or re.search(r"\w", unknown):
            return "other"
        found = set(self._known.findall(text))
        said = {"verb" if word in self._verbs else self._kinds[word] for word in found} - {"fillers"}
        # "Change the address" is a request. Only "yes, change the address" and "don't change the address" answer.
        if "objects" in said and said not in ({"yes", "verb", "objects"}, {"no", "verb", "objects"}):
            return "other"
        said.discard("objects")
        if unknown or _QUESTION_MARK.search(text):
            return "unclear"
        if said == {"verb"}:
            # "Cancel" alone may mean the order or the question, and "refund it" only a part of what was asked.
            return "yes" if self._asks_one_action and not found & self._words["no"] else "unclear"
        if said - {"verb"} == {"yes"}:
            return "yes"
        if said - {"verb"} == {"no"}:
            return "no"
        return "unclear"

    def leaves_yes_standing(self, opening: str, rest: str, is_punctuated: bool) -> bool:
        """Whether what follows a yes is a separate matter, and no condition, change or hesitation."""
        found = set(self._known.findall(_folded(opening)))
        said = {word for word in found if self._kinds.get(word) == "yes"}
        is_weak = said <= self._words["weak_yes"] and not found & self._verbs
        is_a_question = self._is_a_question(rest)
        rest = _folded(rest)
        if not said or self._has("conditions", rest) or self._has("giving_up", rest):
            return False
        adds_a_matter = self._opens_with("also", rest)
        if not adds_a_matter and (not is_punctuated or _any_of(self._other_verbs).search(rest)):
            return False
        if self._asks("when", rest):  # It takes the action for granted.
            return True
        if is_a_question and is_weak:  # "OK" before a question may only mean "I see".
            return False
        return adds_a_matter or self._asks("questions", rest)

    def gives_up(self, text: str) -> bool:
        """Whether the clause drops the matter, as in "actually, never mind, I'll keep it"."""
        return self._has("giving_up", _folded(text)) and not self._is_a_question(text)

    def _is_a_question(self, text: str) -> bool:
        """A question may follow words such as "and also"."""
        text = _folded(text)
        while joining := _any_of(self._words["also"]).match(text):
            text = text[joining.end() :].strip()
        return bool(_QUESTION_MARK.search(text)) or self._asks("questions", text) or self._asks("when", text)

    def _has(self, kind: str, text: str) -> bool:
        return bool(_any_of(self._words[kind]).search(text))

    def _opens_with(self, kind: str, text: str) -> bool:
        return bool(_any_of(self._words[kind]).match(text))

    def _asks(self, kind: str, text: str) -> bool:
        """A question word opens an English question, and stands anywhere in a Chinese one."""
        return self._has(kind, text) if _HAN.search(text) else self._opens_with(kind, text)


def _folded(text: str) -> str:
    """The text without case, accents or punctuation, which people leave out when they type."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(letter))
    return _SEPARATORS.sub(" ", "".join(letters)).strip()


def _any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    """A pattern for the longest phrase that fits. It never matches a part of a spelled word."""
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    alternatives = "|".join(map(re.escape, longest_first)) or "(?!)"
    return re.compile(f"(?!{_INSIDE_A_WORD})(?:{alternatives})(?!{_INSIDE_A_WORD})")


@cache
def _other_languages() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parents[1] / "wording" / "answers.toml").read_text(encoding="utf-8"))
