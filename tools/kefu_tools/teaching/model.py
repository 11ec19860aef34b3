"""Say which lesson, if any, a message is like. It is trained in a second or two, so a lesson counts at once."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Literal, NamedTuple

from kefu_tools.knowledge.own_questions import question_key
from kefu_tools.mentions.features import features_of

_OTHERS_FOR_EACH_INTENT = 40
# Chosen on the half of the public messages that may be read.
_WEIGHT_OF_A_LESSON = 100.0
_NO_LESSON = -1


class Answer(NamedTuple):
    """What should answer a message: an article by its title, or an intent by its name."""

    kind: Literal["article", "intent"]
    name: str


class LessonModel:
    """A logistic regression that tells the taught messages from each other, and from customers' other messages.

    Args:
        taught: Each message with its answer, oldest first.
        examples: The built-in examples of each intent, which stand for the other messages.
    """

    def __init__(self, taught: Sequence[tuple[str, Answer]], examples: Mapping[str, Sequence[str]]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression

        self._word_for_word = {question_key(text): answer for text, answer in taught}
        self._answers = list(dict.fromkeys(answer for _, answer in taught))
        others, random = [], Random(0)
        for intent, texts in examples.items():
            if Answer("intent", intent) not in self._answers:
                others += random.sample(list(texts), min(len(texts), _OTHERS_FOR_EACH_INTENT))

        self._vectorizer = TfidfVectorizer(analyzer=features_of, sublinear_tf=True)
        vectors = self._vectorizer.fit_transform([*(text for text, _ in taught), *others])
        labels = [self._answers.index(answer) for _, answer in taught] + [_NO_LESSON] * len(others)
        weights = [_WEIGHT_OF_A_LESSON] * len(taught) + [1.0] * len(others)
        self._model = LogisticRegression(C=2, max_iter=200).fit(vectors, labels, sample_weight=weights)

    def probabilities(self, text: str) -> dict[Answer, float]:
        """They sum to less than 1 by the chance that no lesson applies. A taught message itself is certain."""
        if (key := question_key(text)) and key in self._word_for_word:
            return {self._word_for_word[key]: 1.0}
        [row] = self._model.predict_proba(self._vectorizer.transform([text])).tolist()
        labelled = zip(self._model.classes_.tolist(), row, strict=True)
        return {self._answers[label]: probability for label, probability in labelled if label != _NO_LESSON}
