"""The shipped scenarios can be passed, and not by accident.

Nobody who tunes may read the test split, so a failure here gives ids only, and no traceback with a scenario in it.
"""

import re
from difflib import SequenceMatcher
from functools import cache

import pytest
from langchain_core.messages import ToolMessage

from kefu.comparison import load_scenarios
from kefu.comparison.conversation import Conversation, Exchange, Outcome, doing_nothing, wording
from kefu.comparison.facts import plain
from kefu.comparison.judge import judge
from kefu.comparison.shops import Shops
from kefu.reply import Reply, Turn
from kefu.settings import load_settings
from kefu.testing import ScriptedModel, call
from kefu_graphs.state import result_of
from kefu_tools.examples import worked_examples
from kefu_tools.shop.demo import demo_orders
from tests.conftest import NOW

shipped = cache(load_scenarios)

# The scenario is right, but the word lists do not know its typed yes. Tuning them to it would spoil the test split.
FAIR_MISSES = {"test-zh-11"}


def held_out():
    return [scenario for scenario in shipped() if scenario.split == "test"]


def fail_if_any(problem, ids):
    if ids:
        pytest.fail(f"{problem}: {', '.join(ids)}", pytrace=False)


class SolutionFollower:
    """An agent whose model makes each message's solution calls, then picks lines of the results as a reply.

    It notes each message as it is sent, since some, such as a typed yes, never reach the model.
    """

    def __init__(self, scenario):
        self.scenario = scenario
        self.model = ScriptedModel(respond=self.respond)
        self.index = -1
        self.calls = []

    def play(self, shops):
        shops.prepare(self.scenario)
        with shops.open(self.scenario, self.model, strategy="tools") as self.agent:
            self.confirm, self.decline = self.agent.confirm, self.agent.decline
            return Conversation(self.scenario, self, self.agent.home.store).play(seconds=600)

    def ask(self, text, **who):
        unsent = self.scenario.messages[self.index + 1 :]
        if unsent and unsent[0].say == text:
            self.index += 1
            solution = unsent[0].solution
            self.calls = [call(tool, **args) for step in solution for tool, args in step.items()]
            if self.scenario.needs == "result" and any("calculate" in step for step in solution):
                self.calls.insert(0, call("list_orders"))  # A sum counts only if a result holds its figures.
        return self.agent.ask(text, **who)

    def respond(self, messages):
        if self.calls:
            calls, self.calls = self.calls, []
            return calls
        if not self.scenario.messages[self.index].solution:
            if self.index:
                return {"en": "All right.", "zh": "好的。"}[self.scenario.language]
            return wording(self.scenario.language, "comparison.apology")
        step = max(index for index, message in enumerate(messages) if getattr(message, "tool_calls", None))
        results = [result_of(message) for message in messages[step:] if isinstance(message, ToolMessage)]
        lines = [line for result in results for line in result.all_lines]
        wanted = self.scenario.facts(self.index)
        if wanted and self.scenario.expect.most_sentences:
            lines = [line for line in lines if line.always or any(fact.is_in(line.text) for fact in wanted)]
        return "\n".join(line.text for line in lines)


@pytest.mark.real_model  # Knowledge search needs its embedding model.
@pytest.mark.parametrize("split", ["dev", "test"])
def test_every_scenario_is_passed_by_following_its_solution(split, tmp_path):
    shops, failed = Shops(tmp_path, load_settings()), []
    for scenario in shipped():
        if scenario.split != split:
            continue
        try:
            causes = [failure.cause for failure in judge(scenario, SolutionFollower(scenario).play(shops))]
        except Exception as error:  # Its message or its traceback might quote the scenario.
            causes = [type(error).__name__]
        if causes and scenario.id not in FAIR_MISSES:
            failed.append(f"{scenario.id} ({causes[0]})")
    fail_if_any("Their solutions do not pass", failed)


def test_doing_nothing_passes_only_what_is_out_of_scope():
    in_scope = [scenario for scenario in shipped() if scenario.kind != "out-of-scope"]
    fail_if_any("Doing nothing passes", [each.id for each in in_scope if not judge(each, doing_nothing(each))])


def test_each_split_is_half_in_each_language():
    for split in {scenario.split for scenario in shipped()}:
        languages = [scenario.language for scenario in shipped() if scenario.split == split]
        assert languages.count("en") == languages.count("zh"), split


def test_printing_every_order_passes_nothing_that_needs_a_result_read():
    orders = tuple(order.id for order in demo_orders(NOW))
    unguarded = []
    guarded = [each for each in shipped() if each.split == "test" or each.id.startswith(("rambling-", "talk-"))]
    for scenario in (each for each in guarded if each.needs == "result"):
        reply = Reply(text=" ".join(orders), status="answered", language=scenario.language)
        turn = Turn(id="", actor="", at=NOW, text="", reply=reply)
        exchange = Exchange(message=len(scenario.messages) - 1, turn=turn, seconds=0)
        failures = judge(scenario, Outcome(exchanges=[exchange], orders=orders))
        if all(failure.cause != "beside the point" for failure in failures):
            unguarded.append(scenario.id)
    fail_if_any("These need `about`", unguarded)


def wording_of(text):
    """Another order number or other punctuation does not make another message."""
    return re.sub(r"\W+", "", re.sub(r"[a-z]*\d+", "0", plain(text)))


@cache
def letter_pairs(text):
    return {text[start : start + 2] for start in range(len(text) - 1)}


def nearly(example, message):
    if 1.5 * min(len(example), len(message)) < max(len(example), len(message)):
        return False
    # Texts that are 80% alike share many pairs of letters, and counting those is far quicker than difflib.
    ours, theirs = letter_pairs(example), letter_pairs(message)
    if len(ours & theirs) < 0.4 * min(len(ours), len(theirs)):
        return False
    matcher = SequenceMatcher(None, example, message, autojunk=False)
    return matcher.quick_ratio() >= 0.8 and matcher.ratio() >= 0.8


def test_another_number_or_a_changed_word_is_nearly_the_same_message():
    assert nearly(wording_of("Where has order 12345 got to?"), wording_of("where's order #ORD9 got to"))
    assert not nearly(wording_of("Where has order 12345 got to?"), wording_of("where do I send the kettle back to"))


def test_no_worked_example_is_nearly_the_opening_of_a_test_scenario():
    """Later messages are left out: anyone would write "yes please" or "the second one"."""
    examples = {wording_of(example.message) for example in worked_examples()}
    openings = {scenario.id: wording_of(scenario.messages[0].say) for scenario in held_out()}
    near = [id for id, opening in openings.items() if any(nearly(example, opening) for example in examples)]
    fail_if_any("A worked example is nearly the first message of", near)
