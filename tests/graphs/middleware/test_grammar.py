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
from kefu_graphs.middleware.small_model.arguments import Argument, Arithmetic, InView, Quotation, arguments_of
from kefu_graphs.middleware.small_model.grammar import Picks, step_grammar
from kefu_graphs.strategies import Forms
from kefu_graphs.strategies.react import ReAct

pytestmark = pytest.mark.slow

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
        ("read_product", "rain in Oslo", None, {"source_id": Quotation("rain in Oslo")}),
        ("search_knowledge", "anything", None, {}),
    ],
)
def test_arguments_come_only_from_the_conversation(home, tool, text, number, expected):
    found = arguments_of(assemble_tools(home, ()), tool, InView(text, TODAY, number))
    assert (found and {name: argument.values for name, argument in found.items()}) == expected


@given(st.text(max_size=60))
def test_no_text_can_add_a_rule_or_break_out_of_a_literal(text):
    calls = [("get_weather", {"city": Argument(Quotation(text))}), ("query_order", {"order_id": Argument([text])})]
    grammar = step_grammar(Forms([ReAct.action_form], ReAct.answer_form), calls, Picks())
    ours = [line for line in grammar.split("\n") if re.match(r"(root|r\d+) ", line)]
    bare = [re.sub(r'"(?:[^"\\]|\\.)*"', "", line) for line in ours]
    assert all(re.fullmatch(r"\w+ ::=(?:[ ()|?]|r\d+|thought|string)*", line) for line in bare)
    assert len(grammar.split("\n")) - len(ours) == 8


@pytest.fixture
def asked(opened, monkeypatch):
    """The last prompt and grammar that the embedded model is given while it writes these outputs."""
    calls = []

    def ask(strategy, message, *outputs, in_short=None):
        def generate(model, messages, stop=None, run_manager=None, **options):
            if options.get("continue_after"):
                assert messages[-1].text.endswith(f"{message}\n\nIn short:")
                return ChatResult(generations=[ChatGeneration(message=AIMessage(f" {in_short or message}"))])
            calls.append(("\n".join(message.text for message in messages), options["grammar"]))
            if len(calls) > len(outputs):
                raise ModelError("Seen enough.")
            return ChatResult(generations=[ChatGeneration(message=AIMessage(outputs[len(calls) - 1]))])

        monkeypatch.setattr(EmbeddedModel, "_generate", generate)
        with Agent(strategy) as agent:
            ask.reply = agent.ask(message)
        return calls[-1]

    monkeypatch.delenv("KEFU_REPLIES__MODE")
    monkeypatch.setattr(EmbeddedModel, "load", lambda model: None)
    return ask


def test_a_message_with_a_number_is_offered_only_that_order(asked):
    _, grammar = asked("tools", "Cancel 70001 and give me my money back, I changed my mind")
    assert [word in grammar for word in ("cancel_order", "70001", "88231", "which_order")] == [True, True, False, False]


def test_a_message_with_none_may_be_about_a_likely_order_or_lead_to_the_list(asked):
    _, grammar = asked("tools", "Where is my parcel with the battery pack?")
    words = ("70001", "70002", "which_order", "list_orders", "88231")
    assert [word in grammar for word in words] == [True, True, True, True, False]


@pytest.mark.parametrize("message", ["Where is my parcel?", "我的快递到哪了"])
def test_where_nothing_tells_the_orders_apart_the_model_cannot_guess_one(asked, message):
    _, grammar = asked("tools", message, in_short="Where is my parcel?")
    assert [word in grammar for word in ("70002", "list_orders", "which_order")] == [False, False, True]


@pytest.mark.parametrize(
    ("message", "offered"),
    [
        ("I no longer want the purple deckchair, refund it", False),
        ("I no longer want the keyboard, refund it", True),
        ("I no longer want what came on 22 June, refund it", True),
    ],
)
def test_a_write_is_offered_at_once_only_if_something_points_to_an_order(asked, message, offered):
    _, grammar = asked("tools", message)
    assert ("apply_refund" in grammar) is offered
    assert offered or "which_order" in grammar


def test_a_write_that_the_order_is_past_is_still_the_likely_step(asked):
    message = "I am away all week now, so please change the address of the power bank to 4 Mill Lane, Wuxi"
    prompt, _ = asked("tools", message)
    assert prompt.rpartition("Likely: ")[2].startswith("change_address")


def test_that_a_record_was_not_found_cannot_be_left_unsaid(asked):
    step = 'Thought: Look.\nAction: query_order\nAction Input: {"order_id":"99001"}'
    _, grammar = asked("react", "my neighbour wonders about her knitting, 99001", step)
    assert ('"1"' in grammar, "shop_only" in grammar, "dont_know" in grammar) == (True, False, False)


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
    assert ("do not want" in thought, "do want" in thought) == (True, False)
    assert ("hand_off" in grammar, "56789" in grammar) == (True, False)  # The parcel is SF1234567891.


def test_a_condition_is_looked_up_before_anything_is_done(asked):
    _, grammar = asked("tools", "If 70001 cost over 100, cancel it")
    assert [word in grammar for word in ("query_order", "cancel_order", "hand_off")] == [True, False, False]


def test_the_restatement_decides_what_is_offered_and_stays_for_the_turn_and_its_trace(asked):
    step = 'Thought: Look.\nAction: query_order\nAction Input: {"order_id":"70001"}'
    prompt, grammar = asked("react", "about that glowing thing, i went off it", step, in_short="Cancel the lamp order.")
    assert "went off it\n\nIn short: Cancel the lamp order.\nThey name:\n70001" in prompt
    assert "cancel_order" in grammar
    assert asked.reply.steps[0].thought == "(In short: Cancel the lamp order.) Look."


def test_a_short_plain_message_is_not_restated(asked):
    prompt, _ = asked("tools", "Where is order 70002?")
    assert "Where is order 70002?\n\nThey name:" in prompt


def test_a_number_in_the_restatement_alone_is_not_offered(asked):
    _, grammar = asked("tools", "hmm, about 70001, i went off it", in_short="Cancel order 99001.")
    assert ("70001" in grammar, "99001" in grammar) == (True, False)


def test_a_search_of_the_articles_gets_the_restatement_too(asked):
    search = "Thought: Look.\nAction: search_knowledge\nAction Input: {}"
    asked("react", "how does it go with the pennies", search, in_short="How do reward points work?")
    assert asked.reply.steps[0].args == {"query": "how does it go with the pennies\nHow do reward points work?"}


def test_staff_get_the_customers_words_and_not_the_restatement(asked):
    asked(
        "react", "fetch me the grown-ups", "Thought: So.\nAction: hand_off\nAction Input: {}", in_short="Get a person."
    )
    assert asked.reply.steps[0].args == {"reason": "fetch me the grown-ups"}


def test_the_model_is_led_to_an_article_before_it_gives_up(asked):
    prompt, _ = asked("tools", "I forgot my password")
    assert prompt.endswith("Likely: search_knowledge")


def test_the_second_of_two_questions_cannot_be_left_out(asked):
    step = 'Thought: Track it.\nAction: query_logistics\nAction Input: {"number":"70002"}'
    _, grammar = asked("react", "70002, and the rules", step, in_short="Where is 70002? What is your return policy?")
    assert ("search_knowledge" in grammar, "Final Answer" in grammar) == (True, False)


def test_a_reply_of_only_a_heading_gives_the_whole_result(asked):
    step = 'Thought: Track it.\nAction: query_logistics\nAction Input: {"number":"70002"}'
    asked("react", "Where is 70002?", step, "Thought: That one.\nFinal Answer: 1")
    assert "June 30" in asked.reply.text or "30 June" in asked.reply.text


def test_a_restatement_that_the_customers_words_outweigh_is_not_shown(asked):
    message = "The kettle is broken, it leaks everywhere and will not switch on, so I want a refund for it please"
    prompt, grammar = asked("tools", message, in_short="Cancel the kettle.")
    assert ("Cancel the kettle." in prompt, "apply_refund" in grammar) == (False, True)


def refund_step(thought, order):
    return f'Thought: {thought}\nAction: apply_refund\nAction Input: {{"order_id":"{order}","kind":"quality"}}'


BOTH_BROKEN = "70004 and 88231 are both broken, I want a refund"


@pytest.mark.parametrize("strategy", ["tools", "react", "plan", "rewoo"])
def test_before_a_write_for_several_orders_the_model_has_to_say_which(asked, strategy):
    _, grammar = asked(strategy, BOTH_BROKEN, in_short="Refund the broken 70004 and 88231.")
    assert all(f"That is for: {listed}." in grammar for listed in ("70004", "88231", "70004, 88231"))


def test_the_model_cannot_stop_before_the_orders_that_it_listed_have_had_the_write(asked):
    first = refund_step("They want refunds. That is for: 70004, 88231.", "70004")
    _, grammar = asked("react", BOTH_BROKEN, first, in_short="Refund the broken 70004 and 88231.")
    assert "88231" in grammar and "apply_refund" in grammar
    assert not any(other in grammar for other in ("Final Answer", "query_order", "70004"))


def test_an_order_that_the_model_left_off_its_list_is_not_pressed_on_it(asked):
    first = refund_step("They want a refund. That is for: 88231.", "88231")
    message = "88231 is broken, I want a refund. 70004 is fine"
    _, grammar = asked("react", message, first, in_short="Refund the broken 88231, and keep 70004.")
    assert "Final Answer" in grammar


def test_a_refund_for_a_fault_is_not_offered_where_nothing_suggests_one(asked):
    _, grammar = asked("react", "I changed my mind about 88231, no reason, I don't want it any more")
    assert "no_reason" in grammar and "quality" not in grammar
