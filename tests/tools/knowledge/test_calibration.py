import numpy as np
import pytest

from kefu_tools.knowledge.base import Knowledge
from kefu_tools.knowledge.passages import Passage
from kefu_tools.knowledge.ranker import Ranker
from kefu_tools.knowledge.settings import KnowledgeSettings
from kefu_tools.knowledge.shelf import Shelf
from tests.conftest import NOW
from tests.tools.knowledge.shelves import add, open_knowledge
from tests.tools.knowledge.test_ranker import worded
from tests.tools.knowledge.test_search import ask

TOPICS = ("warranty", "instalments", "showroom", "trial", "coupon")
WORDINGS = ("mattress {}", "{} details", "{} for bed", "get {}", "{} available", "explain {}", "{} terms", "new {}")
MANY_EXAMPLES = [
    Passage("faq", t, t, f"Answer {n}.", tuple(w.format(t) for w in WORDINGS)) for n, t in enumerate(TOPICS)
]
NEARLY = "is a criminal trial lawyer expensive in central london during winter"


def test_a_shop_with_many_examples_turns_away_what_the_usual_threshold_lets_through(database, knowledge):
    knowledge.replace({"faq": MANY_EXAMPLES})
    usual = KnowledgeSettings().min_lexical_score
    fixed = Knowledge(database, KnowledgeSettings(embeddings="none", min_lexical_score=usual), lambda: NOW)
    assert fixed.thresholds()["en"].score == usual < knowledge.thresholds()["en"].score
    assert ([hit.title for hit in fixed.search(NEARLY)], knowledge.search(NEARLY)) == (["trial"], [])
    assert knowledge.search("how long is the trial?")[0].title == "trial"


def test_passages_stored_with_no_calibration_get_one_at_the_first_search(each_database, database):
    shelf = Shelf(database)
    shelf.add({passage.id("faq"): ("faq", passage) for passage in MANY_EXAMPLES}, NOW)
    shelf.new_edition()
    assert open_knowledge(database).search(NEARLY) == []


def test_texts_held_out_score_as_they_would_with_a_ranker_that_never_saw_them():
    texts, labels = ["bed price", "bed size", "bed cost", "what size", "price list"], "pspsp"
    held = Ranker(worded(*texts), labels, meaning=0, ridge=0.5).held_out(np.array([3, 4]))
    fresh = Ranker(worded(*texts[:3]), labels[:3], meaning=0, ridge=0.5)
    for scores, text in zip(held, texts[3:], strict=True):
        expected = {standing.label: standing.score for standing in fresh.rank(worded(text))}
        assert dict(zip("ps", scores, strict=True)) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("headings", "choices"),
    [
        (("# Sofa warranty", "# Lamp warranty"), {"Sofa warranty", "Lamp warranty"}),
        (("# Sofas\n## Warranty", "# Lamps\n## Warranty"), {"a.md › Sofas › Warranty", "a.md › Lamps › Warranty"}),
    ],
)
def test_the_customer_is_asked_which_of_two_close_articles_and_the_pick_finds_it(knowledge, headings, choices):
    add(
        knowledge, "a.md", f"{headings[0]}\nIt lasts 5 years.\n{headings[1]}\nIt lasts 2 years.\n# Hours\nNine to five."
    )
    result = ask(knowledge, "What about the warranty?")
    assert (result.ends, set(result.choices), result.sources) == ("needs_input", choices, ())
    for choice in result.choices:
        picked = ask(knowledge, choice.upper())
        assert choice in result.text
        assert (picked.ends, picked.text[:10]) == (None, "It lasts 5" if "Sofa" in choice else "It lasts 2")
    assert ask(knowledge, "how long is the warranty on a lamp").text.startswith("It lasts 2")


def test_every_title_finds_its_own_article_and_no_other(demo):
    for hit in demo.search("anything", k=100, abstain=False)[::4]:
        assert [(found.source, found.choice) for found in demo.search(hit.title) if found.leads] == [(hit.source, None)]


def test_nothing_is_asked_where_both_articles_say_the_same(knowledge):
    add(knowledge, "a.md", "# Sofa warranty\nIt lasts 5 years.\n# Lamp warranty\nIt lasts 5 years.")
    assert ask(knowledge, "warranty").text.startswith("It lasts 5 years.")
