"""How often knowledge search finds the right entry, and how often it rightly finds none.

python -m benchmarks.knowledge_quality [--tuning]

"Calibrated" is the accuracy with abstention that default settings give. "Fixed" is that at the uncalibrated default
threshold, "best" that at the best threshold in hindsight, and "baseline" that of the nearest text at its own best.
"""

import argparse
import csv
import random
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from kefu_tools.importers.faq import read_faq
from kefu_tools.importers.report import ImportReport
from kefu_tools.knowledge.base import Knowledge
from kefu_tools.knowledge.demo import demo_passages
from kefu_tools.knowledge.embeddings import load_embedder
from kefu_tools.knowledge.passages import Passage
from kefu_tools.knowledge.settings import KnowledgeSettings
from kefu_tools.store.database import Database

Questions = list[tuple[str, str | None]]
"""Each with the title that answers it, or None."""
Guess = tuple[str | None, float]

HINT3 = Path(__file__).parents[2] / "shared" / "hint3"
MODES = {"hybrid": KnowledgeSettings(), "lexical": KnowledgeSettings(embeddings="none")}


@contextmanager
def empty_knowledge(settings: KnowledgeSettings) -> Iterator[Knowledge]:
    with TemporaryDirectory() as folder:
        database = Database(f"sqlite:///{folder}/kefu.db")
        yield Knowledge(database, settings, lambda: datetime.now(UTC))
        database.close()


def _best_hits(knowledge: Knowledge, questions: Questions, *, abstain: bool) -> list[Guess]:
    found = (knowledge.search(question, 1, abstain) for question, _ in questions)
    return [(hits[0].title, hits[0].score) if hits else (None, 0) for hits in found]


def _nearest_examples(passages: list[Passage], questions: Questions) -> list[Guess]:
    """The baseline: the article of the nearest heading, example or sentence, by the same embedding model."""
    if not (embedder := load_embedder(MODES["hybrid"].embeddings)):
        raise SystemExit("The embedding model is needed.")
    titles, keys = zip(*((passage.title, key) for passage in passages for key in passage.keys), strict=True)
    likeness = embedder.embed([question.lower() for question, _ in questions]) @ embedder.embed(keys).T
    return [(titles[row.argmax()], float(row.max())) for row in likeness]


def _accuracy(guesses: list[Guess], questions: Questions, least: float = 0, off_topic: float | None = None) -> float:
    """In per cent. `off_topic` weighs the questions as if that share of them had no answer."""
    right = [(guess if score >= least else None) == q[1] for (guess, score), q in zip(guesses, questions, strict=True)]
    if off_topic is None:
        return 100 * fmean(right)
    kinds = [[ok for ok, q in zip(right, questions, strict=True) if bool(q[1]) == kind] for kind in (True, False)]
    return 100 * ((1 - off_topic) * fmean(kinds[0]) + off_topic * fmean(kinds[1]))


def accuracies(knowledge: Knowledge, questions: Questions) -> tuple[float, float]:
    """In per cent: the best hit for the questions that have an answer, and the best hit or none for all of them."""
    in_scope = _accuracy(_best_hits(knowledge, questions, abstain=False), questions, -1, off_topic=0)
    return in_scope, _accuracy(_best_hits(knowledge, questions, abstain=True), questions)


def own_questions(language: str, *, tuning: bool) -> Questions:
    lists = tomllib.loads(Path(__file__).with_name("knowledge_questions.toml").read_text(encoding="utf-8"))[language]
    half = slice(0 if tuning else 1, None, 2)
    return [(question, None if title == "none" else title) for title in lists for question in lists[title][half]]


def hint3(split: str) -> Questions:
    with (HINT3 / f"sofmattress_{split}.csv").open(encoding="utf-8", newline="") as file:
        rows = [(row["sentence"], row["label"]) for row in csv.DictReader(file)]
    return [(sentence, None if label == "NO_NODES_DETECTED" else label) for sentence, label in rows]


def faq(examples: Questions) -> list[Passage]:
    """The examples as `kefu import knowledge` reads them from a table."""
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "faq.csv")).open("w", encoding="utf-8", newline="") as file:
            rows = [(label, sentence, f"Answer for {label}.") for sentence, label in examples]
            csv.writer(file).writerows([("title", "question", "answer"), *rows])
        return read_faq(path, path.name, ImportReport("files"))


def _hint3_splits() -> Iterator[tuple[str, list[Passage], Questions]]:
    train, test = hint3("train"), hint3("test")
    whole = faq(train)
    for count in (7, 14):
        kept = random.Random(0).sample(whole, count)
        titles = {passage.title for passage in kept}
        yield f"{count} articles", kept, [(question, title if title in titles else None) for question, title in test]
    others = [replace(p, text=p.title) for p in demo_passages() if p.file == "devices.md" and p.language == "en"]
    yield f"{len(whole + others)} articles", whole + others, test
    yield "3 examples each", [replace(passage, questions=passage.questions[:3]) for passage in whole], test
    yield "more examples", faq(train + [row for row in test[::2] if row[1]]), test[1::2]


def _report(name: str, mode: str, passages: list[Passage], questions: Questions, shares: Sequence[float] = ()) -> None:
    with empty_knowledge(MODES[mode]) as knowledge:
        knowledge.replace({name: passages})
        if knowledge.prepare() != (mode == "hybrid"):
            raise SystemExit("The embedding model is needed for the hybrid figures.")
        ranked, kept = (_best_hits(knowledge, questions, abstain=abstain) for abstain in (False, True))
        thresholds = "/".join(f"{threshold.score:.2f}" for threshold in knowledge.thresholds().values())
    usual = MODES[mode].min_score if mode == "hybrid" else MODES[mode].min_lexical_score
    baseline = _nearest_examples(passages, questions)
    for share in (None, *shares):
        figures = [_accuracy(ranked, questions, -1, 0), _accuracy(kept, questions, 0, share)]
        figures.append(_accuracy(ranked, questions, usual, share))
        figures += [max(_accuracy(g, questions, t / 100, share) for t in range(100)) for g in (ranked, baseline)]
        counts = f"{share:.0%} off" if share else f"{sum(bool(title) for _, title in questions)}/{len(questions)}"
        print(f"{name:24}{mode:9}{counts:9}{thresholds:10}", *(f"{figure:10.1f}" for figure in figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="use only the questions that settings may be fitted to")
    tuning = parser.parse_args().tuning
    print(f"{'':42}threshold ", *(f"{name:>10}" for name in ("in scope", "calibrated", "fixed", "best", "baseline")))
    if HINT3.is_dir() and not tuning:
        _report("HINT3", "hybrid", faq(hint3("train")), hint3("test"), shares=(0.2, 0.6))
        _report("HINT3", "lexical", faq(hint3("train")), hint3("test"))
        for name, passages, questions in _hint3_splits():
            _report(f"HINT3, {name}", "hybrid", passages, questions)
    bare = [replace(passage, questions=()) for passage in demo_passages()]
    for mode, language in product(MODES, ("zh", "en")):
        _report(f"demo, {language}", mode, demo_passages(), own_questions(language, tuning=tuning))
        _report(f"demo, {language}, no examples", mode, bare, own_questions(language, tuning=tuning))


if __name__ == "__main__":
    main()
