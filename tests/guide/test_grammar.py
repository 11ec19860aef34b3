import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from kefu import Agent, ModelError
from kefu.models.embedded import EmbeddedModel
from kefu.tools import assemble_tools
from kefu_graphs.small_model.arguments import Argument, Arithmetic, InView, Quotation, arguments_of
from kefu_graphs.small_model.grammar import Picks, step_grammar
from kefu_graphs.strategies import Forms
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
        ("get_weather", "rain in Oslo", None, {"city": Quotation("rain in Oslo")}),
        ("search_knowledge", "anything", None, {}),
    ],
)
def test_arguments_come_only_from_the_conversation(home, tool, text, number, expected):
    found = arguments_of(assemble_tools(home, ()), tool, InView(text, TODAY, number))
    assert (found and {name: argument.values for name, argument in found.items()}) == expected


@given(st.text(max_size=60))
def test_no_text_can_add_a_rule_or_break_out_of_a_literal(text):
    calls = [("get_weather", {"city": Argument(Quotation(text))}), ("query_order", {"order_id": Argument([text])})]
    grammar = step_grammar(Forms([ReAct.action], ReAct.answer), calls, Picks())
    ours = [line for line in grammar.split("\n") if re.match(r"(root|r\d+) ", line)]
    bare = [re.sub(r'"(?:[^"\\]|\\.)*"', "", line) for line in ours]
    assert all(re.fullmatch(r"\w+ ::=(?:[ ()|?]|r\d+|thought|string)*", line) for line in bare)
    assert len(grammar.split("\n")) - len(ours) == 8


@pytest.fixture
def asked(opened, monkeypatch):
    """The prompts and grammars that the embedded model is given while it writes these outputs."""
    calls = []

    def ask(strategy, message, *outputs):
        def generate(model, messages, stop=None, run_manager=None, **options):
            calls.append(("\n".join(message.text for message in messages), options["grammar"]))
            if len(calls) > len(outputs):
                raise ModelError("Seen enough.")
            return ChatResult(generations=[ChatGeneration(message=AIMessage(outputs[len(calls) - 1]))])

        monkeypatch.setattr(EmbeddedModel, "_generate", generate)
        with Agent(strategy) as agent:
            agent.ask(message)
        return calls[-1]

    monkeypatch.delenv("KEFU_REPLIES__MODE")
    monkeypatch.setattr(EmbeddedModel, "load", lambda model: None)
    return ask


def test_a_message_with_a_number_is_offered_only_that_order(asked):
    _, grammar = asked("tools", "Cancel 70001 and give me my money back, I changed my mind")
    assert [word in grammar for word in ("cancel_order", "70001", "88231", "which_order")] == [True, True, False, False]


def test_a_message_with_none_may_be_about_a_likely_order_or_lead_to_the_list(asked):
    _, grammar = asked("tools", "Where is my parcel?")
    words = ("70001", "70002", "which_order", "list_orders", "88231")
    assert [word in grammar for word in words] == [True, True, True, True, False]


def test_after_a_result_the_model_reads_its_gists_and_cannot_repeat_the_call(asked):
    step = 'Thought: Track it.\nAction: query_logistics\nAction Input: {"number":"70002"}'
    prompt, grammar = asked("react", "Where is 70002?", step)
    assert prompt.endswith("3. arrives Tuesday 30 June, tomorrow")
    assert [word in grammar for word in ("query_logistics", "query_order", '"3"', '"4"')] == [False, True, True, False]


def test_thought_alone_is_held_to_its_format_and_not_told_to_call_tools(asked):
    prompt, grammar = asked("cot", "Where is 88231?")
    assert ("Final Answer" in grammar, "Action" in grammar) == (True, False)
    assert ("Bit Select" in prompt, "call that tool" in prompt) == (True, False)


def test_rewoo_may_write_several_calls_and_then_only_a_reply(asked):
    step = 'Plan: Track both.\n#E1 = query_logistics {"number":"70002"}\n#E2 = query_logistics {"number":"70004"}'
    prompt, grammar = asked("rewoo", "Where are 70002 and 70004?", step)
    assert (step in prompt, "get me a person" in prompt) == (True, False)
    assert ("Final Answer" in grammar, "#E1" in grammar) == (True, False)


def test_plan_must_start_with_a_plan(asked):
    prompt, grammar = asked("plan", "Where is 70002?")
    assert "Plan:\n1. See when the boots arrive.\n2." in prompt
    assert (r'"Plan:\n1. "' in grammar, '"Thought: " thought |' in grammar) == (True, False)


def test_a_condition_that_the_model_finds_to_hold_is_followed_by_a_call(asked):
    step = 'Thought: Condition: late.\nAction: query_logistics\nAction Input: {"number":"ORD20240601"}'
    prompt, grammar = asked("react", "If ORD20240601 won't be here by tomorrow, get me a person", step)
    assert prompt.endswith("(after Tuesday 30)")
    root, *rules = grammar.split("\n")
    before_a_reply = re.search(r'"Thought: " (r\d+) "\\nFinal Answer', root)[1]
    [thought] = [rule for rule in rules if rule.startswith(f"{before_a_reply} ")]
    assert ("is not the condition" in thought, "is the condition" in thought) == (True, False)
    assert ("hand_off" in grammar, "56789" in grammar) == (True, False)  # The parcel is SF1234567891.
