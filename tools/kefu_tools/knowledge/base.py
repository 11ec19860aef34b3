"""The shop's knowledge: what it holds, and search over it.

A search has these steps:

1. `own_questions` finds an entry whose own question or title the message is.
2. `spelling` corrects English typos, and `readings` splits the message into the questions that it may hold.
3. `index` shortlists passages by BM25 and by embeddings, and `scoring` scores those by meaning and by words.
4. `ranking` drops passages under the threshold from `calibration`, and prefers the customer's language. If the best
   two articles score nearly the same, the tool asks which one is meant.
"""

import logging
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from kefu_tools.contract.errors import SettingsError
from kefu_tools.contract.results import Clock
from kefu_tools.importers.report import ImportReport, Progress, no_progress
from kefu_tools.knowledge.calibration import Threshold
from kefu_tools.knowledge.embeddings import Embedder, load_embedder
from kefu_tools.knowledge.index import Index
from kefu_tools.knowledge.own_questions import OwnQuestions
from kefu_tools.knowledge.passages import Passage
from kefu_tools.knowledge.ranking import Hit, rank
from kefu_tools.knowledge.settings import KnowledgeSettings
from kefu_tools.knowledge.shelf import LOCK, Shelf, batches, passage_of, vector_columns
from kefu_tools.knowledge.threads import one_blas_thread
from kefu_tools.language import Language, detect_language
from kefu_tools.store.database import Database

log = logging.getLogger("kefu.knowledge")

_EMBEDDED_IN_A_SEARCH = 1000
_EMBEDDING_BATCH = 32


class Knowledge:
    """Safe to share between threads. It loads nothing until it is first used."""

    def __init__(self, database: Database, settings: KnowledgeSettings, clock: Clock) -> None:
        self._database = database
        self._settings = settings
        self._clock = clock
        self._shelf = Shelf(database)
        self._loaded: tuple[str | None, Index] | None = None
        self._is_fetching_model = False
        self._lock = threading.Lock()
        self._questions: tuple[str | None, OwnQuestions] | None = None

    def search(self, query: str, k: int = 3, abstain: bool = True, *, language: Language | None = None) -> list[Hit]:
        """The passages that best answer `query`, and none if nothing fits, unless `abstain` is false.

        A passage whose own question or title it is comes first, then those in `language`, which is the query's
        unless given.
        """
        if k < 1:
            raise SettingsError(f"k must be 1 or more, not {k}.")
        index = self._index()
        language = language or detect_language(query, "en")
        with one_blas_thread():
            return rank(index, query, language, k, abstain=abstain, owners=list(self._own_questions().owners(query)))

    def own_question(self, text: str) -> str | None:
        """The entry's own question or title that `text` is, near enough, as the entry writes it. None if it is none.

        Case, punctuation, greetings, articles and one slip of spelling make no difference; any other word does. It
        loads no model, and `search(text)` then gives that entry first.
        """
        return next(iter(self._own_questions().owners(text).values()), None)

    def prepare(self) -> bool:
        """Do now what the first search would: load the model and the index. Returns whether search is hybrid."""
        self._own_questions()
        return self._index().embedder is not None

    def prepare_in_background(self) -> None:
        """Fetch the embedding model in a thread. Until it is here, search is lexical, so that nobody waits for it."""
        if self._settings.embeddings == "none" or not self._shelf.edition():
            return

        def fetch() -> None:
            load_embedder(self._settings.embeddings)
            with self._lock:
                self._is_fetching_model, self._loaded = False, None

        self._is_fetching_model = True
        threading.Thread(target=fetch, name="kefu-embeddings", daemon=True).start()

    def thresholds(self) -> dict[str, Threshold]:
        """For each language that has articles, the score under which a passage is no answer."""
        return self._index().thresholds

    def titles(self) -> list[str]:
        """The articles' titles, each once."""
        return list(dict.fromkeys(row.title for row in self._shelf.columns("title")))

    def files(self) -> dict[str, str]:
        """Each imported file's origin, with the name that it is cited by."""
        return dict(map(tuple, self._shelf.columns("origin", "file")))

    def replace(
        self,
        files: Mapping[str, Sequence[Passage]],
        *,
        embed: bool = True,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> ImportReport:
        """Make each origin hold exactly these passages, in one transaction. An origin with none is removed."""
        wanted = {passage.id(origin): (origin, passage) for origin in files for passage in files[origin]}
        embedder = load_embedder(self._settings.embeddings) if embed and not dry_run else None
        # Before the transaction, which would keep refunds waiting meanwhile.
        vectors = self._embed_new(embedder, wanted, progress) if embedder else {}
        with self._database.write(LOCK):
            stored = self._shelf.columns("id", "origin", "section")
            held = {row.id: (row.origin, row.section) for row in stored if row.origin in files}
            new = {passage_id: entry for passage_id, entry in wanted.items() if passage_id not in held}
            gone = {passage_id: place for passage_id, place in held.items() if passage_id not in wanted}
            if not dry_run and (new or gone or vectors):
                self._shelf.remove(gone)
                self._shelf.add(new, self._clock())
                self._shelf.set_vectors(vectors)
                self._shelf.new_edition()
        if embedder and (others := self._shelf.without_vectors(embedder.name)):
            self._embed_stored(embedder, others, progress)
            self._shelf.new_edition()
        places = Counter((origin, passage.section) for origin, passage in new.values())
        updated = (places & Counter(gone.values())).total()
        return ImportReport(
            "passages", len(new) - updated, updated, len(wanted) - len(new), len(gone) - updated, dry_run
        )

    def _embed_new(
        self, embedder: Embedder, wanted: Mapping[str, tuple[str, Passage]], progress: Progress
    ) -> dict[str, dict[str, Any]]:
        done = {row.id for row in self._shelf.columns("id", "model") if row.model == embedder.name}
        lacking = [(passage_id, passage) for passage_id, (_, passage) in wanted.items() if passage_id not in done]
        vectors: dict[str, dict[str, Any]] = {}
        for batch in batches(lacking, _EMBEDDING_BATCH):
            vectors |= vector_columns(embedder, dict(batch))
            progress("Embedding", len(vectors), len(lacking))
        return vectors

    def _embed_stored(self, embedder: Embedder, ids: list[str], progress: Progress) -> None:
        for number, batch in enumerate(batches(ids, _EMBEDDING_BATCH)):
            if rows := self._shelf.rows(batch):
                self._shelf.set_vectors(vector_columns(embedder, {row.id: passage_of(row) for row in rows}))
            progress("Embedding", number * _EMBEDDING_BATCH + len(batch), len(ids))

    def _own_questions(self) -> OwnQuestions:
        # Without the lock, which a first search holds while it loads the model. At worst two threads both build it.
        edition, loaded = self._shelf.edition(), self._questions
        if loaded is None or loaded[0] != edition:
            loaded = self._questions = edition, OwnQuestions(self._shelf.columns("id", "title", "questions"))
        return loaded[1]

    def _index(self) -> Index:
        edition = self._shelf.edition()
        with self._lock:
            if self._loaded is None or self._loaded[0] != edition:
                # With no edition nothing was ever imported, and no model is worth a download.
                embedder = load_embedder(self._settings.embeddings) if edition and not self._is_fetching_model else None
                lacking = self._shelf.without_vectors(embedder.name) if embedder else []
                if len(lacking) > _EMBEDDED_IN_A_SEARCH:
                    advice = "Search is lexical only until you run kefu import knowledge again."
                    log.warning("%s passages have no vectors from this model. %s", f"{len(lacking):,}", advice)
                elif embedder:
                    self._embed_stored(embedder, lacking, no_progress)
                with one_blas_thread():
                    self._loaded = edition, Index(self._shelf, embedder, self._settings)
            return self._loaded[1]
