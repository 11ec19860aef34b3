"""The intent classifier: a calibrated linear model over words and character n-grams. It needs no download.

It learns from the model-written messages in the subjects' `examples/` folders. The names of goods are masked before a
text is classified, so that they sway no intent.
"""

import hashlib
import os
import pickle
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from kefu_tools.mentions import features
from kefu_tools.mentions.features import features_of, script_of, words_of

Examples = Mapping[str, Sequence[str]]
Probabilities = dict[str, float]
_Groups = tuple[tuple[str, ...], ...]

_SHARE_FOR_CALIBRATION = 0.08
# A word in fewer examples than this is unusual. It is often the name of goods.
_USUAL_COUNT = 20
# How alike a message and an example of one of the shop's own intents must be to count at all, and to count fully.
_SOMEWHAT_ALIKE, _ALIKE = 0.15, 0.45


class IntentClassifier:
    """Gives the probability of each intent. It has a model for Chinese, and one for English, each trained on first use.

    Args:
        examples_in: Gives the built-in examples of a language.
        own_examples: The examples of the shop's own intents. They are too few to train on, so likeness decides.
        cache: The folder in which trained models are kept.
    """

    def __init__(self, examples_in: Callable[[str], Examples], own_examples: Examples, cache: Path) -> None:
        self._examples_in = examples_in
        self._own_examples = own_examples
        self._cache = cache

    def probabilities(self, texts: Sequence[str]) -> list[Probabilities]:
        """For each masked text, the probability of each intent."""
        return [self._with_own_intents(text, self._model_for(text).predict(text)) for text in texts]

    def among(self, text: str, groups: Mapping[Any, Sequence[str]]) -> dict[Any, float]:
        """The probability of each group of intents. A model that knows only these tells them apart better."""
        probabilities = self._model(script_of(text), tuple(map(tuple, groups.values()))).predict(text)
        return {group: probabilities[str(number)] for number, group in enumerate(groups)}

    def unusual_share(self, text: str) -> float:
        """The share of the text's words that few of the examples have."""
        words, usual = words_of(text), self._model_for(text).usual_words
        return sum(word not in usual for word in words) / len(words) if words else 0.0

    def load(self, language: str) -> None:
        """Have the language's model ready, so that no message waits for it."""
        self._model(language)

    def _model_for(self, text: str) -> "_TrainedModel":
        return self._model(script_of(text))

    def _model(self, language: str, groups: _Groups = ()) -> "_TrainedModel":
        with _loading[language]:
            if (language, groups) not in _loaded:
                examples = self._examples_in(language)
                if groups:
                    examples = {
                        str(number): [text for name in names for text in examples[name]]
                        for number, names in enumerate(groups)
                    }
                _loaded[language, groups] = _read_or_train(examples, self._cache)
            return _loaded[language, groups]

    def _with_own_intents(self, text: str, built_in: Probabilities) -> Probabilities:
        """The own intent that is most alike takes its share, and the built-in ones share what is left."""
        if not self._own_examples:
            return built_in
        model = self._model_for(text)
        likeness = {
            name: max(model.likeness(text, example) for example in examples)
            for name, examples in self._own_examples.items()
        }
        best = max(likeness, key=likeness.__getitem__)
        share = min(1.0, max(0.0, (likeness[best] - _SOMEWHAT_ALIKE) / (_ALIKE - _SOMEWHAT_ALIKE)))
        return {name: probability * (1 - share) for name, probability in built_in.items()} | {best: share}


class _TrainedModel:
    """TF-IDF, a linear support vector machine, and a temperature that turns its scores into probabilities."""

    def __init__(self, examples: Examples) -> None:
        from sklearn.calibration import CalibratedClassifierCV
        from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
        from sklearn.frozen import FrozenEstimator
        from sklearn.model_selection import train_test_split
        from sklearn.svm import LinearSVC

        texts = [text for messages in examples.values() for text in messages]
        labels = [name for name, messages in examples.items() for _ in messages]
        self.usual_words = set(CountVectorizer(analyzer=words_of, min_df=_USUAL_COUNT).fit(texts).vocabulary_)
        self._vectorizer = TfidfVectorizer(analyzer=features_of, sublinear_tf=True, min_df=2)
        vectors = self._vectorizer.fit_transform(texts)
        fitting, calibrating, fitting_labels, calibrating_labels = train_test_split(
            vectors, labels, test_size=_SHARE_FOR_CALIBRATION, stratify=labels, random_state=0
        )
        machine = LinearSVC(C=0.5, tol=0.01, random_state=0).fit(fitting, fitting_labels)
        # A frozen model needs no cross-validation, so there is one "fold" of all the held-back examples.
        every_row = list(range(len(calibrating_labels)))
        self._model = CalibratedClassifierCV(
            FrozenEstimator(machine), method="temperature", cv=[(every_row, every_row)]
        )
        self._model.fit(calibrating, calibrating_labels)

    def predict(self, text: str) -> Probabilities:
        [row] = self._model.predict_proba(self._vectorizer.transform([text]))
        return dict(zip(self._model.classes_.tolist(), row.tolist(), strict=True))

    def likeness(self, one: str, other: str) -> float:
        """The cosine of two texts' features. A feature that no built-in example has counts most."""
        first, second = self._weights(one), self._weights(other)
        shared = sum(weight * second.get(feature, 0.0) for feature, weight in first.items())
        lengths = sum(weight**2 for weight in first.values()) * sum(weight**2 for weight in second.values())
        return float(shared / lengths**0.5) if lengths else 0.0

    def _weights(self, text: str) -> dict[str, float]:
        columns, rarity = self._vectorizer.vocabulary_, self._vectorizer.idf_
        rarest = rarity.max()
        return {feature: rarity[columns[feature]] if feature in columns else rarest for feature in features_of(text)}


# The built-in examples are the same for every shop, so a process loads each model once.
_loaded: dict[tuple[str, _Groups], _TrainedModel] = {}
_loading = {"zh": threading.Lock(), "en": threading.Lock()}


def _read_or_train(examples: Examples, cache: Path) -> _TrainedModel:
    """A stored model is used only if the examples, the code and scikit-learn are all as they were."""
    code = [Path(path).read_bytes() for path in (__file__, features.__file__)]
    identity: Any = (sorted(examples.items()), code, version("scikit-learn"))
    path = cache / f"{hashlib.sha256(repr(identity).encode()).hexdigest()[:24]}.pickle"
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        stored: _TrainedModel = pickle.loads(path.read_bytes())
        return stored
    model = _TrainedModel(examples)
    with suppress(OSError):  # With no cache, the next process trains it again.
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps(model))
        draft.replace(path)
    return model
