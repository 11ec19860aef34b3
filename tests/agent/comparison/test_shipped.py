"""The shipped scenarios can be passed, and not by accident. A failure names a scenario and never quotes it."""

import re
from collections import Counter
from difflib import SequenceMatcher

import pytest
from langchain_core.messages import ToolMessage

from kefu import compare
from kefu.comparison import load_scenarios
from kefu.comparison.conversation import Exchange, Outcome, doing_nothing, wording
from kefu.comparison.facts import plain
from kefu.comparison.judge import judge
from kefu.reply import Reply, Turn
from kefu.testing import ScriptedModel, call
from kefu_graphs.state import result_of
from kefu_tools.examples import built_in_examples
from kefu_tools.shop.demo import demo_orders
from tests.conftest import NOW


def following_the_solutions(scenarios):
    """A model that makes each solution's calls, and then picks lines of the results as a composed reply does."""
    waiting = [(each, index, message) for each in scenarios for index, message in enumerate(each.messages)]
    wanted = []

    def respond(messages):
        if waiting and waiting[0][2].say in messages[-1].text:
            scenario, index, message = waiting.pop(0)
            wanted[:] = scenario.facts(index) if scenario.expect.most_sentences else ()
            calls = [call(tool, **args) for step in message.solution for tool, args in step.items()]
            if scenario.needs == "result" and any("calculate" in step for step in message.solution):
                calls.insert(0, call("list_orders"))  # A sum counts only if a result holds its figures.
            return calls or wording(scenario.language, "comparison.apology")
        step = max(index for index, message in enumerate(messages) if getattr(message, "tool_calls", None))
        lines = [line for m in messages[step:] if isinstance(m, ToolMessage) for line in result_of(m).all_lines]
        picked = (line for line in lines if line.always or not wanted or any(fact.is_in(line.text) for fact in wanted))
        return "\n".join(line.text for line in picked)

    return ScriptedModel(respond=respond)


@pytest.mark.real_model  # Knowledge search needs its embedding model.
def test_every_scenario_is_passed_by_following_its_solution():
    scenarios = load_scenarios()
    runs = compare("tools", models=following_the_solutions(scenarios), scenarios=scenarios).runs
    assert {run.scenario.id: run.failures[0].cause for run in runs if run.failures} == {}
    assert len(runs) == len(scenarios)


def test_doing_nothing_passes_only_what_is_out_of_scope():
    passed = {scenario.kind for scenario in load_scenarios() if not judge(scenario, doing_nothing(scenario))}
    assert passed == {"out-of-scope"}


def held_out():
    return [scenario for scenario in load_scenarios() if scenario.split == "test"]


def test_the_test_split_is_half_in_each_language_and_half_needs_a_result_read():
    counts = Counter((scenario.language, scenario.needs) for scenario in held_out())
    assert counts == {(language, needs): 12 for language in ("en", "zh") for needs in ("routine", "result")}


def test_printing_every_order_passes_nothing_that_needs_a_result_read():
    orders = tuple(order.id for order in demo_orders(NOW))
    for scenario in (each for each in held_out() if each.needs == "result"):
        reply = Reply(text=" ".join(orders), status="answered", language=scenario.language)
        exchange = Exchange(message=0, turn=Turn(id="", actor="", at=NOW, text="", reply=reply), seconds=0)
        causes = [failure.cause for failure in judge(scenario, Outcome(exchanges=[exchange], orders=orders))]
        assert "beside the point" in causes, scenario.id


def wording_of(text):
    """Another order number or other punctuation does not make another message."""
    return re.sub(r"\W+", "", re.sub(r"[a-z]*\d+", "0", plain(text)))


def nearly(example, message):
    if 1.5 * min(len(example), len(message)) < max(len(example), len(message)):
        return False
    matcher = SequenceMatcher(None, example, message, autojunk=False)
    return matcher.quick_ratio() >= 0.8 and matcher.ratio() >= 0.8


def examples_near(messages):
    held = [wording_of(message) for message in messages]
    texts = {example.text: wording_of(example.text) for example in built_in_examples()}
    return [text for text, example in texts.items() if any(nearly(example, message) for message in held)]


def test_another_number_or_a_changed_word_is_nearly_the_same_message():
    assert nearly(wording_of("Where has order 12345 got to?"), wording_of("where's order #ORD9 got to"))
    assert not nearly(wording_of("Where has order 12345 got to?"), wording_of("where do I send the kettle back to"))


def test_no_worked_example_is_nearly_a_test_message():
    if near := examples_near(message.say for scenario in held_out() for message in scenario.messages):
        pytest.fail(f"Reword or remove these worked examples: {near}", pytrace=False)
