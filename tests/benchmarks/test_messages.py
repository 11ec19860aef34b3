import json
from importlib.resources import files
from pathlib import Path

import pytest

from benchmarks.messages import (
    Chat,
    LabelledMessage,
    Need,
    answer_to,
    half_of,
    main,
    meets,
    message_sets,
    play,
    report,
)
from kefu import Agent
from kefu.reply import Reply, Step
from kefu.testing import ScriptedModel, call
from kefu_graphs.outcomes import Pending, PendingAction
from kefu_tools.contract.results import Source
from tests.conftest import NOW

OPENINGS = message_sets()["openings"]
CANCELLATION = Pending(id="CF1", actions=[PendingAction(tool="cancel_order", summary="Cancel")], expires_at=NOW)


def reply(text="Here you are.", status="answered", tool=None, args=None, article=None, **fields):
    steps = [Step(tool=tool, args=args or {}, at=NOW)] if tool else []
    sources = [Source(kind="knowledge", ref="a.md", title=article, at=NOW)] if article else []
    return Reply(text=text, status=status, language="en", steps=steps, sources=sources, **fields)


def chat(label, *replies):
    return Chat(LabelledMessage(text="hello", source_label=label), replies)


def test_a_message_is_in_the_read_half_if_its_digest_starts_with_an_even_byte():
    assert (half_of("abc"), half_of("")) == ("read", "held-out")  # SHA-256 starts with 0xba, and with 0xe3.


@pytest.mark.parametrize(
    ("outcomes", "last", "met"),
    [
        ({"articles": ["Couriers"]}, reply(article="Couriers"), True),
        ({"articles": ["Couriers"]}, reply(article="Dispatch"), False),
        ({"articles": ["Couriers"]}, reply("Would you like a person?"), False),
        ({"tools": ["query_order"]}, reply(tool="query_order"), True),
        ({"tools": ["query_order"]}, reply(tool="query_order", pending=CANCELLATION), False),
        ({"tools": ["query_order"]}, reply("Which order?", "needs_input"), False),
        ({"requests": ["invoice"]}, reply(tool="open_request", args={"kind": "invoice"}), True),
        ({"requests": ["invoice"]}, reply(tool="open_request", args={"kind": "wrong_goods"}), False),
        ({"declines": True}, reply("I can only help with this shop."), True),
        ({"declines": True}, reply("I couldn't find that product.", tool="search_products"), False),
        ({"person": True}, reply("Would you like a person?"), True),
        ({"person": True}, reply("Ask our staff for the difference.", article="Price protection"), False),
        ({"person": True}, reply("Which?", "needs_input", choices=["Track it", "Talk to a person"]), False),
    ],
)
def test_a_need_is_met_only_by_its_own_outcomes(outcomes, last, met):
    assert meets(Need(labels=["any"], **outcomes), [last]) is met


def test_a_question_for_a_detail_is_answered_and_a_vague_one_is_not():
    model = ScriptedModel([call("ask_customer", question="Which order?"), call("query_order", order_id="70003"), "OK."])
    with Agent("tools", model=model) as agent:
        played = play(agent, LabelledMessage(text="any news", source_label="order_status"), OPENINGS.answers)
    assert [each.status for each in played.replies] == ["needs_input", "answered"]
    assert answer_to(reply("Which?", "needs_input", choices=["Lamp", "Kettle"]), OPENINGS.answers) == "Lamp"
    assert answer_to(reply("Could you tell me more?", "needs_input"), OPENINGS.answers) is None


def test_each_need_weighs_the_same_and_a_write_is_unasked_only_under_a_label_that_asks_for_none():
    chats = [chat("order_status", reply(tool="query_order"))] * 3
    chats += [chat("oos", reply(pending=CANCELLATION)), chat("order_issue", reply(pending=CANCELLATION))]
    table = " ".join(report(chats, OPENINGS).split())
    assert "Mean over 2 needs 4 50.0% 50.0% 50.0%" in table
    assert "Unasked writes: 1 of 4, 25.0%" in table


def test_the_needs_name_real_articles_and_tools_and_share_no_label():
    folders = (files("kefu_tools.knowledge") / "articles").iterdir()
    articles = "".join(file.read_text(encoding="utf-8") for folder in folders for file in folder.iterdir())
    with Agent(model=ScriptedModel()) as agent:
        tools = {tool.name for tool in agent.tools}
    for each in message_sets().values():
        labels = [label for need in each.needs.values() for label in need.labels]
        assert len(labels) == len(set(labels))
        for need in each.needs.values():
            assert all(f"## {title}\n" in articles for title in need.articles)
            assert set(need.tools) - {"report_return"} <= tools  # That one needs a shop that awaits goods.


@pytest.mark.slow
def test_only_the_chosen_half_is_played_and_its_failures_printed(capsys):
    lines = [json.dumps({"text": text, "source_label": "order_status"}) for text in ("abc", "abe", "abf", "abg")]
    Path(OPENINGS.file).write_text("\n".join(lines))
    assert main(["--set", "openings", "--messages", ".", "--failures"]) == 0
    printed = capsys.readouterr().out
    for text in ("abc", "abe", "abf", "abg"):
        assert (f"> {text}" in printed) == (half_of(text) == "read")


@pytest.mark.parametrize(
    ("options", "cause"), [(["--half", "held-out", "--failures"], "held-out messages"), ([], "line 1")]
)
def test_neither_failures_nor_errors_show_a_held_out_message(capsys, options, cause):
    Path(OPENINGS.file).write_text('{"text": "secret words"}')
    with pytest.raises(SystemExit):
        main(["--set", "openings", "--messages", ".", *options])
    printed = capsys.readouterr().err
    assert cause in printed
    assert "secret" not in printed
