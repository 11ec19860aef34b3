import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kefu import Agent, ModelError
from kefu.models.embedded import EmbeddedModel
from kefu.tools import assemble_tools
from kefu_graphs.small_model.arguments import Arithmetic, Mentioned, Stretch, choices
from kefu_graphs.small_model.grammar import step_grammar
from kefu_graphs.strategies.react import ReAct

TODAY = date(2026, 6, 29)


@pytest.mark.parametrize(
    ("tool", "text", "number", "expected"),
    [
        ("apply_refund", "broken", "88231", {"order_id": ["88231"], "kind": ["no_reason", "quality"]}),
        ("apply_refund", "broken", None, None),
        ("date_info", "三天前", None, {"offset_days": [-3]}),
        ("date_info", "1 July", None, {"date": ["2026-07-01"]}),
        ("calculate", "6 boxes of 7", None, {"expression": Arithmetic(("6", "7"))}),
        ("calculate", "no figures", None, None),
        ("get_weather", "rain in Oslo", None, {"city": Stretch("rain in Oslo")}),
        ("search_knowledge", "anything", None, {}),
    ],
)
def test_arguments_come_only_from_the_conversation(home, tool, text, number, expected):
    assert choices(assemble_tools(home, ()), tool, Mentioned(text, TODAY, number)) == expected


@given(st.text(max_size=60))
def test_no_text_can_add_a_rule_or_break_out_of_a_literal(text):
    grammar = step_grammar(ReAct, {"get_weather": {"city": Stretch(text)}, "query_order": {"order_id": [text]}}, [])
    ours = [line for line in grammar.split("\n") if re.match(r"(root|r\d+) ", line)]
    bare = [re.sub(r'"(?:[^"\\]|\\.)*"', "", line) for line in ours]
    assert all(re.fullmatch(r"\w+ ::=(?:[ ()|?]|r\d+|thought|string)*", line) for line in bare)
    assert len(grammar.split("\n")) - len(ours) == 7


@pytest.fixture
def first_call(opened, monkeypatch):
    """The prompt and the grammar that the embedded model is given."""
    calls = []

    def generate(model, messages, stop=None, run_manager=None, **options):
        calls.append(("\n".join(message.text for message in messages), options["grammar"]))
        raise ModelError("Seen enough.")

    def ask(strategy, message):
        with Agent(strategy) as agent:
            agent.ask(message)
        return calls[0]

    monkeypatch.setattr(EmbeddedModel, "load", lambda model: None)
    monkeypatch.setattr(EmbeddedModel, "_generate", generate)
    return ask


def test_a_refunds_kind_is_offered_only_if_an_example_of_it_is(first_call):
    _, grammar = first_call("tools", "Cancel 70001 and give me my money back, I changed my mind")
    assert [word in grammar for word in ("cancel_order", "no_reason", "quality")] == [True, True, False]


def test_thought_alone_is_held_to_its_format_and_not_told_to_call_tools(first_call):
    prompt, grammar = first_call("cot", "Where is 88231?")
    assert ("Final Answer" in grammar, "Action" in grammar) == (True, False)
    assert ("Bit Select" in prompt, "call that tool" in prompt) == (True, False)
