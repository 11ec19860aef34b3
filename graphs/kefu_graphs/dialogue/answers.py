"""Read a message as a yes or no to a confirmation. Lists of words decide: no model decides that a customer agreed."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from kefu_graphs.dialogue.answer_words import AnswerWords, actions_named, answer_languages, any_of, folded
from kefu_graphs.phrases import say
from kefu_tools.contract.errors import ConfirmationError
from kefu_tools.language import Language, phrase_languages

# `unclear` is neither an answer nor a request, such as "hmm". `other` is a message to be answered in its own right.
AnswerKind = Literal["yes", "no", "unclear", "other"]

_LONGEST_ANSWER = 60
# In Japanese, a last か is the question mark.
_QUESTION_MARK = re.compile("[?¿؟]|か(?= |$)")
_CLAUSE_END = re.compile(r"[\s,.!;，。！；、~～]+")
# In Chinese and Japanese, a space ends a clause too.
_CLAUSE = re.compile(r".+?(?:[,.!;?，。！；？\n]+|(?<=[\u3041-\u30ff\u3400-\u9fff]) +|$)", re.DOTALL)
_SENTENCE = re.compile(r".+?(?:[.!;?。！；？\n]+|\Z)", re.DOTALL)
_HAN_OR_KANA = re.compile(r"[\u3041-\u30ff\u3400-\u9fff]")
_CONFIRMATION_ID = re.compile(r"CF\d[A-Z\d]{9}")


@dataclass(frozen=True)
class TypedAnswer:
    """What a message says to a confirmation. `rest` is what follows its yes or no, and is still to be answered."""

    kind: AnswerKind
    rest: str = ""


def read_answer(text: str, question: str, language: Language, *, asked_in: Language | None = None) -> TypedAnswer:
    """Read a message as an answer.

    Args:
        question: what was asked. A yes may repeat its verb: "yes, cancel it" confirms only a cancellation.
        language: the message's, which for a word or two is only a guess.
        asked_in: the question's language, if it is known.
    """
    reader = _Reader(question, language, asked_in or language)
    whole = reader.plain_answer(text)
    if whole != "other":
        return TypedAnswer(whole)
    for gap in _CLAUSE_END.finditer(text[:_LONGEST_ANSWER]):
        opening, rest = text[: gap.start()], text[gap.end() :]
        # In English a space ends no answer: "no tracking number yet?" and "exactly how much?" are only questions.
        is_punctuated = bool(gap[0].strip() or _HAN_OR_KANA.search(opening))
        # Only the message's own language can tell whether the rest is a condition.
        if reader.own.plain_answer(opening) == "yes" and reader.own.leaves_yes_standing(opening, rest, is_punctuated):
            return TypedAnswer("yes", rest)
        if is_punctuated and reader.plain_answer(opening) == "no":
            if reader.own.gives_up(opening) and reader.own.sets_a_condition(_sentence_at(text, 0)):
                return TypedAnswer("other")
            return _giving_up(rest, reader) or TypedAnswer("no", rest)
    return _giving_up(text, reader) or TypedAnswer("other")


def is_the_word_confirm(text: str) -> bool:
    """Whether the message is what the button says, in any language, and nothing else."""
    return folded(text) in {folded(say(language, "questions.confirm")) for language in phrase_languages()}


def _giving_up(text: str, reader: "_Reader") -> TypedAnswer | None:
    """A no, if a clause drops the matter outright. Whatever follows the last such clause is still to be answered."""
    for clause in reversed(list(_CLAUSE.finditer(text))):
        if reader.own.gives_up(clause[0]):
            if reader.own.sets_a_condition(_sentence_at(text, clause.start())):
                return None
            rest = text[clause.end() :].strip()
            return TypedAnswer("no", rest if reader.plain_answer(rest) == "other" else "")
    return None


def _sentence_at(text: str, position: int) -> str:
    return next(sentence[0] for sentence in _SENTENCE.finditer(text) if position < sentence.end())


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


class _Reader:
    """Reads plain answers in any language, one language at a time, so that "the sim" is no Portuguese yes."""

    def __init__(self, question: str, language: Language, asked_in: Language) -> None:
        self._actions = actions_named(question)
        self.own = _Vocabulary(AnswerWords(language, is_the_conversations=True), self._actions)
        self._asked = _Vocabulary(AnswerWords(asked_in, is_the_conversations=True), self._actions)

    def plain_answer(self, text: str) -> AnswerKind:
        """The question's language has the first say: "já" is no yes in Portuguese, though "ja" is in German."""
        if len(folded(text)) > _LONGEST_ANSWER:
            return "other"
        for vocabulary in (self._asked, self.own):
            if (kind := vocabulary.plain_answer(text)) != "other":
                return kind
        readings = {vocabulary.plain_answer(text) for vocabulary in self._every_language} - {"other"}
        if not readings:
            return "other"
        answers = readings - {"unclear"}
        return answers.pop() if len(answers) == 1 else "unclear"

    @cached_property
    def _every_language(self) -> list["_Vocabulary"]:
        return [_Vocabulary(AnswerWords(language), self._actions) for language in answer_languages()]


class _Vocabulary:
    """The rules, over one language's words and the actions that the question names."""

    def __init__(self, words: AnswerWords, actions: set[str]) -> None:
        self._words, self._kinds = words.lists, words.kinds
        self._asks_one_action = len(actions) == 1
        self._verbs = frozenset(verb for action in actions for verb in words.verbs[action])
        every_verb = frozenset(verb for forms in words.verbs.values() for verb in forms if len(verb) > 1)
        self._other_verbs = every_verb - self._verbs
        self._known = any_of(self._verbs.union(self._kinds))

    def plain_answer(self, text: str) -> AnswerKind:
        """Read a message that must consist of listed words and nothing else."""
        text = folded(text)
        unknown = _QUESTION_MARK.sub("", self._known.sub(" ", text)).strip()
        if re.search(r"\w", unknown):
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
        found = set(self._known.findall(folded(opening)))
        said = {word for word in found if self._kinds.get(word) == "yes"}
        is_weak = said <= self._words["weak_yes"] and not found & self._verbs
        is_a_question = self._is_a_question(rest)
        rest = folded(rest).lstrip("¿")
        if not said or self._has("conditions", rest) or self._has("giving_up", rest):
            return False
        if not is_punctuated and self._has("conditions", folded(opening)):  # Spanish "si" is "yes", and also "if".
            return False
        if conjunction := any_of(self._words["conjunctions"]).match(rest):
            rest, is_punctuated = rest[conjunction.end() :].lstrip("¿ "), True
            is_a_question = is_a_question or self._is_a_question(rest)
        adds_a_matter = self._opens_with("also", rest)
        if not adds_a_matter and (not is_punctuated or any_of(self._other_verbs).search(rest)):
            return False
        if self._asks("when", rest):  # It takes the action for granted.
            return True
        if is_a_question and is_weak:  # "OK" before a question may only mean "I see".
            return False
        return adds_a_matter or self._asks("questions", rest)

    def gives_up(self, text: str) -> bool:
        """Whether the clause drops the matter, as in "actually, never mind, I'll keep it"."""
        return self._has("giving_up", folded(text)) and not self._is_a_question(text)

    def sets_a_condition(self, text: str) -> bool:
        """Whether the sentence holds only in some case, as in "if it arrives tomorrow, don't cancel it"."""
        return self._has("ifs", folded(text))

    def _is_a_question(self, text: str) -> bool:
        """A question may follow words such as "and also"."""
        text = folded(text)
        while joining := any_of(self._words["also"]).match(text):
            text = text[joining.end() :].strip()
        return bool(_QUESTION_MARK.search(text)) or self._asks("questions", text) or self._asks("when", text)

    def _has(self, kind: str, text: str) -> bool:
        return bool(any_of(self._words[kind]).search(text))

    def _opens_with(self, kind: str, text: str) -> bool:
        return bool(any_of(self._words[kind]).match(text))

    def _asks(self, kind: str, text: str) -> bool:
        """A question word opens a spelled question, and stands anywhere in a Chinese or Japanese one."""
        return self._has(kind, text) if _HAN_OR_KANA.search(text) else self._opens_with(kind, text)
