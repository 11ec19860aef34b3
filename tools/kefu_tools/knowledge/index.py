"""One edition of the passages, in memory: a cheap shortlist from all of them, then a careful score for those few."""

import re
import threading
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from kefu_tools.knowledge.bert import Floats
from kefu_tools.knowledge.calibration import Threshold, calibrated
from kefu_tools.knowledge.embeddings import Embedder
from kefu_tools.knowledge.lexicon import Lexicon
from kefu_tools.knowledge.passages import Passage, source_of
from kefu_tools.knowledge.ranker import Texts
from kefu_tools.knowledge.scoring import Candidate, score
from kefu_tools.knowledge.settings import KnowledgeSettings
from kefu_tools.knowledge.shelf import Shelf, passage_of, unpack
from kefu_tools.knowledge.spelling import Speller
from kefu_tools.knowledge.terms import terms

_SHORTLIST = 16  # By words, and as many again by meaning.
_REMEMBERED = 2000
_SAME_MEANING = 0.65
_CALIBRATED_PASSAGES, _CALIBRATED_KEYS = 200, 1200


def _best(scores: Floats, rows: NDArray[np.intp], count: int) -> list[int]:
    if len(rows) > 2 * count:  # So few are all scored.
        rows = rows[np.argpartition(-scores[rows], count)[:count]]
    return list(map(int, rows))


def _name_key(name: str) -> str:
    return " ".join(name.casefold().split()).strip('.?。？"“”「」')


class Index:
    def __init__(self, shelf: Shelf, embedder: Embedder | None, settings: KnowledgeSettings) -> None:
        self._shelf = shelf
        rows = shelf.columns("id", "file", "title", "section", "questions", "language", "features", "model", "centre")
        self.embedder = embedder if embedder and rows and all(row.model == embedder.name for row in rows) else None
        self.lexicon = Lexicon([row.features for row in rows])
        self.speller = Speller(self._is_word, self._words_like, shortest=5)
        self._ids = [row.id for row in rows]
        self._centres = unpack(b"".join(row.centre for row in rows), len(rows)) if self.embedder else None
        languages = np.array([row.language for row in rows])
        self._by_language = {str(language): np.flatnonzero(languages == language) for language in np.unique(languages)}
        self._named: dict[str, list[int]] = {}
        for number, row in enumerate(rows):
            for name in {_name_key(row.title), _name_key(source_of(row.file, row.section))}:
                self._named.setdefault(name, []).append(number)
        self._recent: dict[str, Candidate] = {}
        self._lock = threading.Lock()
        setting = "min_score" if self.embedder else "min_lexical_score"
        least, fixed = getattr(settings, setting), setting in settings.model_fields_set
        questions = np.array([len(row.questions) for row in rows])
        self.thresholds = {
            language: Threshold(least) if fixed else calibrated(self._sample(own, questions[own]), least)
            for language, own in self._by_language.items()
        }

    def scores(self, text: str, k: int) -> Iterator[tuple[Candidate, float]]:
        """The shortlisted passages, which are `k` or more if there are that many, each with its score."""
        vector = self.embedder.embed([text]) if self.embedder else None
        question = Texts.of([text], self.lexicon.weigh, vector)
        rankings = [self.lexicon.bm25(terms(text))]
        if vector is not None and self._centres is not None:
            rankings.append(self._centres @ vector[0])
        # Each language is scored by itself, or an article and its translation would split their votes.
        for rows in self._by_language.values():
            shortlist = {row for ranking in rankings for row in _best(ranking, rows, max(k, _SHORTLIST))}
            if candidates := self._candidates(sorted(shortlist)):
                yield from zip(candidates, score(question, candidates), strict=True)

    def named(self, name: str) -> list[Candidate]:
        """The passages that have just this title or source."""
        return self._candidates(self._named.get(_name_key(name), [])[: 2 * _SHORTLIST])

    def with_ids(self, ids: list[str]) -> list[Candidate]:
        return self._read(ids[: 2 * _SHORTLIST])

    def translation(self, passage: Passage, language: str) -> Candidate | None:
        """The passage in `language` that says the same: each is the other's nearest in meaning."""
        centres, theirs = self._centres, self._by_language.get(language)
        rows = self._named.get(_name_key(passage.source), [])[: 2 * _SHORTLIST]
        row = next((row for row in rows if any(c.passage == passage for c in self._candidates([row]))), None)
        if centres is None or theirs is None or row is None:
            return None
        twin, ours = theirs[np.argmax(centres[theirs] @ centres[row])], self._by_language[passage.language]
        is_mutual = ours[np.argmax(centres[ours] @ centres[twin])] == row
        is_same = is_mutual and centres[row] @ centres[twin] >= _SAME_MEANING
        return next(iter(self._candidates([int(twin)])), None) if is_same else None

    def name_of(self, passage: Passage) -> str:
        """Its title, or its source if another article in its language has that title too."""
        namesakes = [other.passage for other in self.named(passage.title) if other.passage.language == passage.language]
        return passage.title if {other.source for other in namesakes} == {passage.source} else passage.source

    def _sample(self, rows: NDArray[np.intp], questions: NDArray[np.intp]) -> list[Candidate]:
        """As many passages as can be calibrated on quickly, by lot, but the same in every process."""
        if not questions.any():
            return []
        drawn = np.random.default_rng(0).permutation(len(rows))
        drawn = drawn[np.argsort(questions[drawn] == 0, kind="stable")][:_CALIBRATED_PASSAGES]
        sample, room = [], _CALIBRATED_KEYS
        for candidate in self._candidates(rows[drawn].tolist()):
            if candidate.keys.count <= room:
                sample.append(candidate)
                room -= candidate.keys.count
        return sample

    def _is_word(self, word: str) -> bool:
        return all(map(self.lexicon.knows, terms(word))) or bool(self.embedder and self.embedder.knows(word))

    def _words_like(self, word: str) -> list[str]:
        """The words of the passages that share the most runs of letters with it."""
        scores = self.lexicon.bm25(terms(word))
        similar = self._candidates(_best(scores, np.flatnonzero(scores), _SHORTLIST // 2))
        return re.findall("[a-z]+", " ".join(key for candidate in similar for key in candidate.passage.keys))

    def _candidates(self, rows: list[int]) -> list[Candidate]:
        return self._read([self._ids[row] for row in rows])

    def _read(self, ids: list[str]) -> list[Candidate]:
        with self._lock:
            if len(self._recent) > _REMEMBERED:
                self._recent.clear()
            if missing := [passage_id for passage_id in ids if passage_id not in self._recent]:
                for row in self._shelf.rows(missing):
                    passage, vectors = passage_of(row), None
                    if self.embedder:  # A process with another model may have replaced the vectors.
                        ours = row.model == self.embedder.name
                        vectors = unpack(row.vectors, len(passage.keys)) if ours else self.embedder.embed(passage.keys)
                    keys = Texts.of(passage.keys, self.lexicon.weigh, vectors)
                    self._recent[row.id] = Candidate(passage, row.saved_at, keys)
            # An import may have removed some since this edition was read.
            return [self._recent[passage_id] for passage_id in ids if passage_id in self._recent]
