import json
import re
import threading
from pathlib import Path

import pytest

from kefu import Agent, compare
from kefu.comparison import Comparison, Price
from kefu.comparison.contenders import Contender, parse_contenders
from kefu.comparison.scenario import Expect, Scenario
from kefu.testing import ScriptedModel, call
from kefu_graphs.middleware.small_model.aids import Aids
from kefu_tools.contract.errors import DataError, ModelError, SettingsError
from tests.agent.comparison.samples import REFUND, REFUND_ARGS, WHERE, competent
from tests.loopback import Loopback, failure


@pytest.fixture
def server(monkeypatch):
    with Loopback(respond=competent) as running:
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        monkeypatch.setenv("KEFU_MODEL", "mock")
        yield running


def questions(server):
    return sum("88231" in json.dumps(request["messages"]) for request in server.requests)


def test_every_run_gets_a_fresh_shop_and_the_users_own_is_left_alone(server, monkeypatch, tmp_path):
    monkeypatch.setenv("KEFU_DATABASE_URL", f"sqlite:///{tmp_path / 'own.db'}")
    monkeypatch.setenv("KEFU_WEBHOOK__URL", f"{server.url}/hook")
    monkeypatch.setenv("KEFU_WEBHOOK__SECRET", "whsec_" + "a" * 32)
    monkeypatch.setenv("KEFU_READ_ONLY", "true")
    monkeypatch.setenv("KEFU_NOW", "2030-01-01T00:00:00+08:00")
    monkeypatch.setenv("KEFU_SHOP__POLICY__STAFF_LIMIT", "1")
    result = compare(["tools", "react"], scenarios=[REFUND], trials=2, prices=Price(input=1, output=2))
    for row in result.summaries["dev"].rows:
        assert (str(row.success), row.pass_k, row.unconfirmed_writes) == ("100% (2/2)", {1: 1, 2: 1}, 0)
        assert (row.model_calls, row.input_tokens, float(row.cost)) == (1, 100, 0.00012)
    assert list(tmp_path.iterdir()) == []
    assert set(server.paths) == {"/v1/chat/completions"}


@pytest.mark.slow
def test_an_interrupted_comparison_goes_on_where_it_stopped(server):
    def interrupt(done, total, run):
        if done == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compare("tools", scenarios=[REFUND, WHERE], out="out", concurrency=1, progress=interrupt)
    with Path("out/runs.jsonl").open("ab") as log:
        log.write('{"model":"半'.encode()[:-1])
    assert len(compare("tools", scenarios=[REFUND, WHERE], out="out").runs) == 2
    assert questions(server) == 3
    sent = len(server.requests)
    assert len(compare("tools", scenarios=[REFUND, WHERE], out="out").runs) == 2
    assert len(server.requests) == sent


@pytest.mark.slow
def test_a_changed_question_or_aid_is_run_again_and_a_changed_expectation_only_judged_again(server):
    compare("tools", scenarios=[REFUND], out="out")
    stricter = REFUND.model_copy(update={"expect": Expect(says=["a poem"], refunds=REFUND.expect.refunds)})
    assert [str(f) for f in compare("tools", scenarios=[stricter], out="out").runs[0].failures] == [
        "missing fact: “a poem”, in reply to message 1"
    ]
    assert questions(server) == 1
    compare("tools", scenarios=[REFUND], out="out", settings={"aids": {"grammar": False}})
    assert questions(server) == 2
    other_customer = REFUND.model_copy(update={"customer": "c1002"})
    assert [run.passed for run in compare("react", scenarios=[other_customer], out="out").runs] == [False]


@pytest.mark.slow
def test_a_run_that_could_not_reach_the_model_is_tried_again():
    down = compare("tools", models=ScriptedModel([ModelError("Down.")]), scenarios=[REFUND], out="out")
    assert down.summaries["dev"].row("tools").causes == {"stopped (model_error)": 1}
    up = ScriptedModel([call("apply_refund", **REFUND_ARGS)])
    assert compare("tools", models=up, scenarios=[REFUND], out="out").failures == []


@pytest.mark.slow
def test_runs_on_a_hosted_model_overlap(server):
    together = threading.Barrier(3, timeout=20)

    def respond(body):
        if "88231" in json.dumps(body["messages"]):
            together.wait()
        return competent(body)

    server.respond = respond
    assert compare("tools", scenarios=[REFUND], trials=3, concurrency=3).failures == []


@pytest.mark.slow
def test_each_contender_reads_its_prompt_once_before_its_first_run(server, monkeypatch):
    events, ask = [], Agent.ask
    monkeypatch.setattr(Agent, "warm_up", lambda agent, *, wait: events.append(f"warm, wait={wait}"))
    monkeypatch.setattr(Agent, "ask", lambda *args, **who: events.append("ask") or ask(*args, **who))
    compare(["tools", "react"], scenarios=[WHERE], trials=2, concurrency=1)
    assert events[:6] == ["warm, wait=True", "ask", "ask"] * 2


@pytest.mark.slow
def test_a_report_warns_of_seconds_from_different_processors(server):
    one, other = compare(["tools", "react"], scenarios=[WHERE]).runs
    assert f"Played on {one.processor}" in Comparison([one, other]).html()
    mixed = Comparison([one, other.model_copy(update={"processor": "Abacus"})])
    assert mixed.about["processors"] == {one.processor: ["tools"], "Abacus": ["react"]}
    assert "Abacus: react" in mixed.html()


@pytest.mark.slow
def test_models_and_subsets_merge_into_one_report_and_are_paired_on_what_they_share(server):
    compare("tools", scenarios=[REFUND, WHERE], out="out")
    idle = ScriptedModel(respond=lambda messages: "Hello <b>there</b>.", name="idle")
    compare("tools@1", models=idle, scenarios=[REFUND, WHERE], out="out")
    (pair,) = Comparison.load("out").summaries["dev"].pairs
    assert (pair.first, pair.second) == ("tools · idle", "tools · mock")
    assert (pair.scenarios, pair.first_better, pair.second_better) == (1, 0, 1)
    page, figures = Path("out/report.html").read_text("utf-8"), json.loads(Path("out/report.json").read_text("utf-8"))
    assert "no measure of quality" in page
    assert "no measure of quality" in figures["warning"]
    assert page.count('class="side"') == 3
    assert 'class="bar"' in page
    assert not re.search(r"<script|<link|src=|<b>there", page)


def test_a_scenario_brings_its_own_shop():
    Path("orders.csv").write_text("order_id,customer_id,status,total,item\nA1,ann,paid,54.50,Teapot\n")
    Path("mine.yaml").write_text(
        """
        language: en
        customer: ann
        shop: {demo: false, settings: {currency: USD}, imports: {orders: [orders.csv]}}
        scenarios:
          - id: cancel
            messages: [{say: Cancel A1, when_asked: confirm, typing: yes}]
            expect: {says: [number: 54.5], cancelled: [A1], refunds: [{order: A1, amount: 54.50}]}
        """
    )
    result = compare("react", models=ScriptedModel([call("cancel_order", order_id="A1")]), scenarios=["mine.yaml"])
    assert [run.failures for run in result.runs] == [()]


@pytest.mark.slow
def test_shop_settings_that_are_passed_apply_and_unusable_ones_get_a_warning(server):
    settings = {"shop": {"policy": {"staff_limit": 100}}, "read_only": True}
    with pytest.warns(UserWarning, match="does not use these settings: read_only"):
        [run] = compare("tools", scenarios=[REFUND], settings=settings).runs
    assert [refund.status for refund in run.outcome.refunds] == ["awaiting_approval"]


@pytest.mark.slow
def test_an_outage_takes_its_tool_down_and_a_misspelt_one_is_refused():
    down = WHERE.model_copy(update={"outage": ("query_logistics",)})
    model = ScriptedModel([call("query_logistics", number="88231"), "Sorry."])
    (run,) = compare("tools", models=model, scenarios=[down]).runs
    assert run.outcome.replies()[0].steps[0].outcome == "unavailable"
    with pytest.raises(DataError, match="outage names track"):
        compare("tools", models=model, scenarios=[WHERE.model_copy(update={"outage": ("track",)})])


def test_a_wrong_key_is_one_line_and_not_a_score_of_zero(server):
    server.respond = failure(401)
    with pytest.raises(ModelError, match="rejected the API key"):
        compare("tools", scenarios=[WHERE])


def test_a_contender_is_spelt_with_its_aids_and_its_subset():
    assert Contender.parse("react:no-grammar").aids(Aids()) == Aids(grammar=False)
    assert Contender.parse("react:aids").aids(Aids()) == Aids(examples=True, shortlist=True, grammar=True)
    only_render = Aids(examples=False, shortlist=False, grammar=False, render=True)
    assert Contender.parse("tools:no-aids:render").aids(Aids()) == only_render
    assert [(each.name, each.limit) for each in parse_contenders(["cot", "stock@5"])][:2] == [
        ("cot", None),
        ("stock-react", 5),
    ]


@pytest.mark.parametrize("spelling", ["reakt", "react:no-magic", "react@0", "react@few", "stock-react:no-aids"])
def test_a_misspelt_contender_is_refused(spelling):
    with pytest.raises(SettingsError):
        compare(spelling)


def test_bad_prices_are_refused_before_anything_runs():
    with pytest.raises(SettingsError, match="prices must be"):
        compare(prices=(1, 2))


CHOICE = "Is it order 88231 or order 70003?"
FOUND = [call("query_logistics", number="88231"), "Your parcel is SF1234567890. Anything else?"]


@pytest.mark.parametrize(
    ("script", "said", "causes"),
    [
        (FOUND, 1, []),
        ([call("list_orders"), CHOICE, *FOUND], 2, []),
        (
            [call("list_orders"), *FOUND[:1], f"One is SF1234567890. {CHOICE}", "Sorry, which one?"],
            2,
            ["missing fact"],
        ),
    ],
    ids=["answers", "asks first", "only ever asks"],
)
def test_a_question_gets_the_customers_answer_once_and_a_list_of_choices_is_no_answer(script, said, causes):
    message = {"say": "where is my stuff", "if_asked": "the vacuum"}
    expect = {"says": ["SF1234567890"], "about": ["88231"]}
    scenario = Scenario(id="vague", language="en", needs="result", messages=[message], expect=expect)
    result = compare("tools", models=ScriptedModel(script), scenarios=[scenario])
    (run,) = result.runs
    assert [exchange.turn.text for exchange in run.outcome.exchanges] == ["where is my stuff", "the vacuum"][:said]
    assert [failure.cause for failure in run.failures] == causes
    assert result.summaries["dev"].row("tools").by_need["result"].passed == (not causes)
