"""What is reached with no model stands beside every score."""

import pytest

from kefu import compare
from kefu.comparison import Comparison
from kefu.comparison.conversation import Exchange, Outcome
from kefu.comparison.runs import ScenarioRun
from kefu.comparison.scenario import Scenario
from kefu.reply import Reply, Step, Turn
from kefu.testing import ScriptedModel
from tests.agent.comparison.samples import REFUND
from tests.conftest import NOW

TRACK = Scenario(
    id="track",
    language="en",
    messages=[{"say": "Where is my order 88231?", "solution": [{"query_logistics": {"number": "88231"}}]}],
    expect={"says": ["SF1234567890"]},
)


def test_the_router_is_a_floor_in_every_comparison_and_not_one_of_its_runs():
    result = compare("tools", models=ScriptedModel(respond=lambda _: "Hello."), scenarios=[TRACK], out="out")
    assert [(run.contender, run.routine_read) for run in result.runs] == [("tools", True)]
    for report in (result, Comparison.load("out")):
        floors = {floor.name: str(floor.by_need["routine"]) for floor in report.summaries["dev"].floors}
        assert floors == {"router, no model": "100% (1/1)", "doing nothing": "0% (0/1)"}
        assert all("router, no model" in view for view in (str(report), report.html(), report.json()))


@pytest.mark.slow
def test_the_router_alone_needs_no_model(monkeypatch):
    monkeypatch.setenv("KEFU_MODEL", "missing.gguf")
    result = compare("router", scenarios=[TRACK, REFUND])
    summary = result.summaries["dev"]
    assert (summary.row("router").model_calls, [floor.name for floor in summary.floors]) == (0, ["doing nothing"])
    assert {run.scenario.id: run.routine_read for run in result.runs} == {"track": True, "refund": False}
    assert result.about["warning"] is None


def played(contender, id, actor, seconds, text="It is SF1234567890."):
    scenario = TRACK.model_copy(update={"id": id})
    reply = Reply(text=text, status="answered", language="en", steps=[Step(tool="query_order", actor=actor, at=NOW)])
    exchange = Exchange(message=0, turn=Turn(id="1", actor="", at=NOW, text="", reply=reply), seconds=seconds)
    run = ScenarioRun(model="m", contender=contender, setup="", script="", routine_read=True, scenario=scenario)
    return run.judged(scenario, Outcome(exchanges=[exchange]))


def test_autos_share_of_routine_reads_is_reported_with_its_accuracy_and_its_time():
    auto = [played("auto", "a", "router", 1), played("auto", "b", "router", 2, "No."), played("auto", "c", "model", 40)]
    result = Comparison([*auto, *(played("tools", id, "model", 40) for id in "abc")])
    line = "the router took 2 of 3 simple lookups, in at most 0.050× the time of tools, and passed 1"
    assert line in str(result)
    assert line in result.html()
    assert result.summaries["dev"].row("tools").routing is None
