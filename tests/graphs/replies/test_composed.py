"""`composed` replies: the model picks, and the customer reads only what code or the shop wrote."""

import pytest
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import tool

from kefu.assembly import reply_mode
from kefu.models.embedded import EmbeddedModel
from kefu.models.load import load_model
from kefu.settings import load_settings
from kefu.testing import ScriptedModel, call

COMPOSED = {"replies": {"mode": "composed"}}
TRACK = call("query_logistics", number="70002")


@pytest.fixture(params=["tools", "react", "react-json"])
def strategy(request):
    return request.param


def test_the_reply_has_the_picked_lines_and_those_that_must_go_with_them(start):
    agent = start(TRACK, "3", settings=COMPOSED)
    reply = agent.ask("When does the power bank come?")
    assert reply.text == "Order 70002 (Bit power bank): Parcel 123456 is due tomorrow, 30 June 2026."
    assert "3. Parcel 123456 is due tomorrow" in agent.model.requests[1].text
    assert any("30 June 2026" in fact for source in reply.sources for fact in source.facts)


def test_lines_and_phrases_come_in_the_order_picked(start):
    reply = start(TRACK, call("get_current_time"), "sorry 4 3 offer_person", settings=COMPOSED).ask("It's late!")
    starts = [paragraph.split()[0] for paragraph in reply.text.splitlines()]
    assert starts == ["I'm", "It", "Order", "If"]


def test_one_order_can_be_picked_from_the_list(start):
    reply = start(call("list_orders"), "5", settings=COMPOSED).ask("What cost the most?")
    assert [source.ref for source in reply.sources] == ["70004"]
    assert "70001" not in reply.text


@pytest.mark.parametrize("prose", ["Zork promises 2 free gifts.", "99", "²", "sorry, Zork"])
def test_anything_but_picks_gives_the_results_whole(start, prose):
    reply = start(TRACK, prose, settings=COMPOSED).ask("Where is 70002?")
    assert (reply.status, "Zork" in reply.text, "30 June" in reply.text) == ("answered", False, True)


@pytest.mark.parametrize(
    "output",
    [
        "Zork",
        call("ask_customer", question="Zork?"),
        call("change_address", order_id="70001", address="12 Zork Street, Leeds"),
        call("query_order", order_id="Zork12345"),
        call("open_request", kind="invoice", details={"title": "Zork", "tax_id": "none"}),
        call("gift_card", message="Zork"),
        call("hand_off", reason="Zork"),
        AIMessage("Zork", tool_calls=[{"name": "cancel_order", "args": {"order_id": "70001"}, "id": "a"}]),
    ],
)
@pytest.mark.parametrize("strategy", ["tools"])
def test_no_word_of_the_models_reaches_the_customer(start, output):
    @tool
    def gift_card(message: str) -> str:
        """Send a card."""
        return message

    gift_card.metadata = {"write": True}
    reply = start(output, "done", tools=[gift_card], settings=COMPOSED).ask("About 70001")
    assert reply.text
    assert "Zork" not in reply.model_dump_json(include={"text", "pending", "cards", "sources", "choices"})


def test_the_customers_own_words_may_be_repeated(start):
    agent = start(call("change_address", order_id="70001", address="9 Mill Lane, York"), settings=COMPOSED)
    assert "9 Mill Lane, York" in agent.ask("Send 70001 to 9 mill lane,  York").text


def test_a_refusal_cannot_be_left_out(start):
    script = TRACK, call("apply_refund", order_id="70003", kind="no_reason", reason="no use"), "3"
    assert "window closed" in start(*script, settings=COMPOSED).ask("Return the kettle. Where's 70002?").text


def test_a_question_waits_for_its_answer_and_has_buttons(start):
    reply = start(call("ask_customer", question="whats_wrong"), settings=COMPOSED).ask("Refund 88231")
    assert (reply.status, len(reply.choices)) == ("needs_input", 2)


def test_a_shop_can_add_a_phrase(start, tmp_path):
    (tmp_path / "home" / "wording").mkdir()
    (tmp_path / "home" / "wording" / "en.toml").write_text('[people.phrases]\nclosed = "We close at Easter."')
    agent = start("closed", settings=COMPOSED)
    assert agent.ask("Are you open at Easter?").text == "We close at Easter."
    assert "closed: We close at Easter." in agent.model.requests[0].text


@pytest.mark.parametrize("strategy", ["tools"])
@pytest.mark.parametrize(("said", "shown"), [("I'm sorry it let you down.", True), ("Your code is AB12345678.", False)])
def test_words_beside_a_write_are_checked_and_shown(start, said, shown):
    step = AIMessage(said, tool_calls=[{"name": "cancel_order", "args": {"order_id": "70001"}, "id": "a"}])
    reply = start(step).ask("Cancel 70001")
    assert (reply.status, reply.text.startswith(said)) == ("needs_confirmation", shown)


@pytest.mark.parametrize("strategy", ["tools"])
def test_the_prompt_says_what_this_agent_cannot_do_and_has_the_shops_guidance(start):
    agent = start("Hola.", read_only=True, settings={"shop": {"instructions": "Mention our {summer} sale."}})
    agent.ask("Hola, ¿dónde está mi pedido?")
    prompt = agent.model.requests[0].text
    assert "You cannot: refund; cancel an order" in prompt
    assert "Mention our {summer} sale." in prompt
    assert "in English" not in prompt


@pytest.mark.parametrize("strategy", ["tools"])
def test_each_kind_of_model_has_its_default_mode(monkeypatch, strategy):
    monkeypatch.delenv("KEFU_REPLIES__MODE")
    hosted = load_model(load_settings(model="gpt", api_key="key"))
    models = EmbeddedModel(), hosted, ScriptedModel(), FakeListChatModel(responses=["Hi"])
    assert [reply_mode(load_settings(), model) for model in models] == ["composed", "reviewed", "checked", "checked"]
