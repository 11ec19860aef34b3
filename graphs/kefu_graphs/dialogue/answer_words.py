"""The words that answer a confirmation, one language at a time. `wording/en/answers.toml` explains the lists."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from kefu_graphs.phrases import say
from kefu_tools.language import BUILT_IN, Language, phrase_languages

# People say "OK" and "no" in every language. English's joining words stay out: "also" is German, and "plus" French.
_BORROWED_FROM_ENGLISH = ("yes", "no", "unsure", "weak_yes", "conditions", "giving_up", "verbs")
# A word that is in two of these lists counts as the later.
_PLAIN_KINDS = ("fillers", "objects", "yes", "unsure", "no")

# Punctuation other than a question mark, and what only changes an emoji's look.
_SEPARATORS = re.compile(r"[\s,.!¡~〜。、،।…'’\"“”„«»「」\-–—\ufe0f\U0001f3fb-\U0001f3ff]+")
_SMILEY = re.compile(r"[:;=]-?(?:\)+|d\b)|\^_?\^|<3\b")
# These are no accents: without them, ばいばい (bye-bye) would be はいはい (yes, yes).
_KANA_VOICING_MARKS = "\u3099\u309a"
_INSIDE_A_WORD = "(?<=[a-zа-я])(?=[a-zа-я])"
_CACHED_LISTS = 1024


class AnswerWords:
    """One language's words, folded. English and Chinese count as one language, since customers mix them freely.

    lists: the words of each list, by its name.
    kinds: for each word that a plain answer may be made of, the name of its list.
    verbs: the forms of each action's verb.
    """

    def __init__(self, language: Language, *, is_the_conversations: bool = False) -> None:
        self.lists: dict[str, frozenset[str]] = defaultdict(frozenset)
        self.kinds: dict[str, str] = {}
        self.verbs: dict[str, frozenset[str]] = defaultdict(frozenset)
        if language in BUILT_IN:
            self._add([say.entry(each, "answers") for each in BUILT_IN])
            return
        self._add([_borrowed_words()])
        tables = [_other_languages().get(language, {}), *say.layers(language, "answers")]
        if is_the_conversations:
            tables += [{"yes": table["own_yes"]} for table in tables if "own_yes" in table]
        self._add(tables)

    def _add(self, tables: list[dict[str, Any]]) -> None:
        """Add words. Where one is already known, its new meaning wins: in Spanish, "y" is no yes."""
        for table in tables:
            for name in table.keys() - {"verbs"}:
                self.lists[name] |= _all_folded(tuple(table[name]))
            for action, forms in table.get("verbs", {}).items():
                self.verbs[action] |= _all_folded(tuple(forms))
        for kind in _PLAIN_KINDS:
            for table in tables:
                self.kinds.update(dict.fromkeys(_all_folded(tuple(table.get(kind, ()))), kind))


def answer_languages() -> list[Language]:
    """Every language that has words for yes and no. English stands for Chinese too."""
    return [language for language in dict.fromkeys((*phrase_languages(), *_other_languages())) if language != "zh"]


def actions_named(text: str) -> set[str]:
    """The actions, such as `refund`, whose verb is in the text, in any language."""
    tables = [say.entry(language, "answers") for language in BUILT_IN]
    for language in phrase_languages():
        if language not in BUILT_IN:
            tables += say.layers(language, "answers")
    text = folded(text)
    actions = set()
    for table in tables:
        for action, forms in table.get("verbs", {}).items():
            if any_of(_all_folded(tuple(forms))).search(text):
                actions.add(action)
    return actions


def folded(text: str) -> str:
    """The text without case, accents, punctuation or smileys, which vary with who is typing."""
    decomposed = _SMILEY.sub(" ", unicodedata.normalize("NFKD", text.casefold()))
    letters = (letter for letter in decomposed if letter in _KANA_VOICING_MARKS or not unicodedata.combining(letter))
    return _SEPARATORS.sub(" ", unicodedata.normalize("NFC", "".join(letters))).strip()


@lru_cache(_CACHED_LISTS)
def any_of(phrases: frozenset[str]) -> re.Pattern[str]:
    """A pattern for the longest phrase that fits. It never matches a part of a spelled word."""
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    alternatives = "|".join(map(re.escape, longest_first)) or "(?!)"
    return re.compile(f"(?!{_INSIDE_A_WORD})(?:{alternatives})(?!{_INSIDE_A_WORD})")


@lru_cache(_CACHED_LISTS)
def _all_folded(words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(folded, words))


def _borrowed_words() -> dict[str, Any]:
    english = say.entry("en", "answers")
    emoji = [word for word in english["fillers"] if not word[0].isalpha()]
    return {name: english[name] for name in _BORROWED_FROM_ENGLISH} | {"fillers": emoji}


@cache
def _other_languages() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parents[1] / "wording" / "answers.toml").read_text(encoding="utf-8"))
