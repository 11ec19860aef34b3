import json
import re
from pathlib import Path

import pytest

from kefu import compare
from kefu.comparison import Comparison
from kefu.testing import ScriptedModel
from tests.agent.comparison.samples import REFUND, WHERE, competent
from tests.loopback import Loopback


@pytest.fixture
def results(monkeypatch):
    with Loopback(respond=competent) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        field = ["tools", "react:aids@1", "stock-agent"]
        return compare(field, models="mock", scenarios=[REFUND, WHERE], out="out")


def test_the_report_opens_with_its_conclusion_names_the_aids_and_keeps_a_subset_apart(results):
    whole, subset = results.sections
    assert [(row.name, row.success.runs) for row in whole.summary.rows] == [("tools", 2), ("stock-agent", 2)]
    assert {row.success.runs for row in [*subset.summary.rows, *subset.summary.floors]} == {1}
    assert (subset.title, len(subset.summary.rows)) == ("A subset: 1 scenario of the dev split", 3)
    assert [row.aids for row in subset.summary.rows] == [(), ("examples", "shortlist"), None]

    page = results.html().partition("</style>")[2]
    assert page.index("Passed: tools 100% (2/2)") < page.index("<table") < page.index("examples, shortlist")
    assert "could be chance" in whole.conclusion[1]
    assert "grammar" not in page
    assert next(iter(json.loads(results.json()))) == "conclusion"


def test_requests_are_stored_and_shown_whole_with_each_long_text_once(results):
    loaded = Comparison.load("out")
    assert loaded.runs == results.runs
    for run in loaded.runs:
        assert sum(len(exchange.model_calls) for exchange in run.outcome.exchanges) == run.usage.model_calls > 0

    system = dict(loaded.runs[0].outcome.exchanges[0].model_calls[0].request)["system"]
    written = json.dumps(system, ensure_ascii=False)
    assert Path("out/requests.jsonl").read_text("utf-8").count(written) == 1
    assert written not in Path("out/runs.jsonl").read_text("utf-8")
    page = loaded.html()
    links = set(re.findall(r'href="#(text-\d+)"', page))
    assert links and links == set(re.findall(r'id="(text-\d+)"', page))


def test_a_significant_difference_and_a_grammar_are_told():
    silent = ScriptedModel(respond=lambda messages: "Sorry.")
    runs = compare(["tools", "router"], models=silent, scenarios=[WHERE]).runs
    copies = [
        run.model_copy(update={"scenario": WHERE.model_copy(update={"id": f"where-{number}"}), "aids": ("grammar",)})
        for run in runs
        for number in range(6)
    ]
    (section,) = Comparison(copies).sections
    assert section.conclusion[1:] == [
        "router is ahead of tools: better on 6 scenarios and worse on 0 (p = 0.031).",
        "A decoding grammar kept the model to the format, so parse failures say little: tools 0.",
    ]
