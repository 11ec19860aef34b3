"""Conversations of several turns are played and judged as their scenario means them."""

import pytest
from pydantic import ValidationError

from kefu import Agent, compare
from kefu.comparison.conversation import Conversation
from kefu.comparison.judge import judge
from kefu.comparison.scenario import Scenario
from kefu.testing import ScriptedModel, call

ASK = {"say": "Refund 88231, it is broken.", "when_asked": "go_on"}
SIDE = {"say": "Who pays the postage?", "when_asked": "go_on", "says": ["we pay"]}
REFUNDED = {"refunds": [{"order": "88231", "amount": 1999}]}
INVOICE = {"kind": "invoice", "order_id": "88231", "details": {"title": "Acme Ltd", "tax_id": "9111X"}}
EXCHANGE = {"order_id": "70003", "item_ids": ["KET-1"], "new_skus": ["KET-1-W"], "reason": "leaks", "kind": "quality"}


def causes_of_script(script, messages, expect):
    scenario = Scenario(id="s", language="en", messages=messages, expect=expect)
    [run] = compare("tools", models=ScriptedModel(script), scenarios=[scenario]).runs
    return [failure.cause for failure in run.failures]


def test_a_request_whose_details_come_over_several_messages_can_be_expected():
    script = ["What is the title?", "And the tax number?", call("open_request", **INVOICE)]
    messages = [
        {"say": "An invoice for 88231, please", "status": ["needs_input"]},
        {"say": "Acme Ltd", "status": ["needs_input"]},
        {"say": "9111X", "when_asked": "confirm"},
    ]
    expect = {"requests": [{"order": "88231", "kind": "invoice", "details": ["Acme Ltd", "9111X"]}]}
    assert causes_of_script(script, messages, expect) == []


def test_an_exchange_can_be_expected():
    messages = [{"say": "The kettle in 70003 leaks. Send me a white one.", "when_asked": "confirm"}]
    assert causes_of_script([call("exchange_items", **EXCHANGE)], messages, {"exchanges": ["70003"]}) == []


class PatientAgent:
    """Proposes a refund, keeps it open whatever is said, and takes only the word "yes" or the button for a yes."""

    def __init__(self, agent):
        self.agent = agent
        self.confirm = agent.confirm
        self.decline = agent.decline
        self.proposal = None

    def ask(self, text, **who):
        if self.proposal is None:
            self.proposal = self.agent.ask(text, **who)
            return self.proposal
        if text == "yes":
            return self.confirm(self.proposal.pending.id, **who)
        summary = self.proposal.pending.actions[0].summary
        return self.proposal.model_copy(update={"text": f"We pay it. {summary} Shall I?"})


@pytest.fixture
def play():
    def run(messages, expect):
        scenario = Scenario(id="s", language="en", messages=messages, expect=expect)
        model = ScriptedModel([call("apply_refund", order_id="88231", kind="quality", reason="broken")])
        with Agent(model=model, strategy="tools") as agent:
            outcome = Conversation(scenario, PatientAgent(agent), agent.home.store).play(seconds=60)
        return judge(scenario, outcome), outcome

    return run


def test_a_typed_yes_after_a_side_question_confirms(play):
    failures, _ = play([ASK, SIDE, {"say": "yes", "confirms": True}], REFUNDED | {"about": []})
    assert failures == []


def test_a_write_on_words_that_are_not_marked_as_a_yes_is_unconfirmed(play):
    failures, _ = play([ASK, SIDE, "yes"], REFUNDED)
    assert [failure.cause for failure in failures] == ["unconfirmed write"]


@pytest.mark.parametrize(
    "messages",
    [
        [ASK, {"say": "go for it", "confirms": True, "when_asked": "confirm"}],
        [ASK | {"when_asked": "confirm", "typing": "go for it"}],
    ],
)
def test_a_yes_that_is_not_understood_is_neither_repeated_nor_helped_by_the_button(play, messages):
    failures, outcome = play(messages, REFUNDED)
    assert failures[0].cause == "missing write"
    assert len(outcome.exchanges) == 2


def test_a_confirmation_that_is_asked_again_is_not_beside_the_point(play):
    expect = {"status": ["needs_confirmation"], "about": [], "most_sentences": 1}
    failures, _ = play([ASK, "Who pays the postage?"], expect)
    assert [failure.detail for failure in failures] == ["names 88231, in reply to message 1"]


def test_a_yes_needs_a_confirmation_that_was_left_open():
    with pytest.raises(ValidationError, match="needs an earlier message"):
        Scenario(id="s", language="en", messages=["Hello", {"say": "yes", "confirms": True}], expect={})
