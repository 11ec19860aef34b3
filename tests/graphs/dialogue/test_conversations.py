"""Conversations of several turns in the demo shop, with no model."""

from typing import Literal

import pytest
from langchain_core.tools import tool

from kefu import Agent, Item, Order
from kefu.testing import call
from kefu_tools.importers.knowledge import import_knowledge
from kefu_tools.orders.slots import find_item_ids


@pytest.fixture
def router(opened):
    return opened.enter_context(Agent("router"))


def talk(agent, *messages):
    return [agent.ask(message) for message in messages][-1]


def proposed(reply):
    return [(action.tool, action.order_id) for action in reply.pending.actions] if reply.pending else []


def looked_up(reply):
    return [(step.tool, *step.args.values()) for step in reply.steps]


def articles(reply):
    return [source.title for source in reply.sources if source.kind == "knowledge"]


@pytest.mark.parametrize(
    ("request_", "question", "yes", "article"),
    [
        (
            "The kettle is broken, I want a refund",
            "Who pays the return postage?",
            "yep, thanks a lot",
            "Return postage",
        ),
        ("水壶坏了，我要退款", "退货运费谁出", "可以的 麻烦了", "退货运费"),
    ],
)
def test_a_side_question_is_answered_and_the_confirmation_stays_open(router, request_, question, yes, article):
    asked, answered = router.ask(request_), router.ask(question)
    assert articles(answered)[0].startswith(article)
    assert (answered.status, answered.pending.id) == ("needs_confirmation", asked.pending.id)
    router.ask(yes)
    assert [refund.amount for refund in router.shop.refunds("70003")] == [299]


@pytest.mark.parametrize("text", ["Yes, thank you. Also, has my keyboard shipped?", "yes, and where is the keyboard"])
def test_yes_and_a_question_confirms_and_answers(router, text):
    reply = talk(router, "Cancel order 70001", text)
    assert ("SF1234567891" in reply.text, len(router.shop.refunds("70001"))) == (True, 1)


@pytest.mark.parametrize(("asked", "dropped"), [("取消70001", "算了不取消了"), ("Cancel 70001", "never mind")])
def test_giving_up_declines_with_no_reproach(router, asked, dropped):
    reply = talk(router, asked, dropped)
    assert (reply.pending, router.pending(), router.shop.refunds("70001")) == (None, None, [])
    assert "confirm" not in reply.text and "确认" not in reply.text


@pytest.mark.parametrize(
    ("messages", "address"),
    [
        (["Change the address of 70001 to 9 Mill Lane, York"], "9 Mill Lane, York"),
        (["I need to change the address for the lamp", "sure, it's 9 Mill Lane, York"], "9 Mill Lane, York"),
        (["台灯改一下地址", "上海市浦东新区世纪大道100号"], "上海市浦东新区世纪大道100号"),
        (["台灯改寄到深圳市福田区滨河路66号"], "深圳市福田区滨河路66号"),
        (["Send 70001 to 9 Mill Lane, York", "sorry, it's 19 Mill Lane, not 9"], "19 Mill Lane, York"),
        (["台灯改寄到深圳市福田区滨河路66号", "不对，是68号"], "深圳市福田区滨河路68号"),
        (["Send 70001 to 9 Mill Lane, York instead", "sorry, 19 Mill Lane, York"], "19 Mill Lane, York"),
    ],
)
def test_an_address_is_gathered_and_can_be_corrected(router, messages, address):
    reply = talk(router, *messages)
    assert (proposed(reply), reply.steps[-1].args["address"]) == ([("change_address", "70001")], address)


def test_a_requests_fields_are_gathered_across_a_side_question(router):
    talk(router, "I need an invoice for order 70003", "Northwind Ltd")
    aside = router.ask("Where is order 70002?")
    assert (aside.status, "123456" in aside.text) == ("needs_input", True)
    reply = router.ask("91110108MA01K7XW2B")
    assert reply.steps[-1].args["details"] == {"title": "Northwind Ltd", "tax_id": "91110108MA01K7XW2B"}


@pytest.mark.parametrize("text", ["Oh, never mind. Where is order 70002?", "不取消了 帮我看看70002到哪了"])
def test_giving_up_declines_and_the_rest_is_answered(router, text):
    reply = talk(router, "Cancel 70001", text)
    assert (router.pending(), looked_up(reply)) == (None, [("query_logistics", "70002")])


@pytest.mark.parametrize(
    ("messages", "order"),
    [
        (["The cherries arrived mouldy", "refund please"], "70005"),
        (["水壶漏水", "换货", "算了还是退款吧"], "70003"),
        (["My kettle is leaking", "the second", "no, I'd rather have a refund"], "70003"),
    ],
)
def test_the_goods_and_their_fault_carry_over_to_the_remedy(router, messages, order):
    reply = talk(router, *messages)
    assert (proposed(reply), reply.steps[-1].args["kind"]) == ([("apply_refund", order)], "quality")


def test_a_refused_return_can_be_corrected(router):
    reply = talk(router, "I'd like to return the kettle, I just don't use it", "actually I meant the vacuum")
    assert proposed(reply) == [("apply_refund", "88231")]


@pytest.mark.parametrize("text", ["电视哪天签收的", "When was the TV delivered?"])
def test_a_question_about_a_delivery_opens_no_claim(router, text):
    assert looked_up(router.ask(text)) == [("query_logistics", "70004")]


@pytest.mark.parametrize(
    "messages",
    [
        ["I want a refund, it's broken", "not the first one"],
        ["I want a refund, it's broken", "not the kettle"],
        ["Where is the kettle?", "I want a refund for my blender, it's broken"],
        ["What have I ordered?", "This is the second time I'm asking, cancel my order"],
        ["最近一直漏水，我要退货"],
    ],
)
def test_no_write_is_proposed_for_an_order_that_was_rejected_or_not_meant(router, messages):
    assert proposed(talk(router, *messages)) == []


def test_a_task_is_dropped_once_its_tool_has_gone():
    with Agent("router") as agent:
        agent.ask("I want to cancel an order")
    with Agent("router", read_only=True) as agent:
        assert agent.ask("the first one").pending is None
        assert looked_up(agent.ask("Where is order 70002?")) == [("query_logistics", "70002")]


def test_with_the_search_off_no_article_is_quoted():
    with Agent("router", settings={"tools": {"off": ["search_knowledge"]}}) as agent:
        reply = agent.ask("Payment methods")
    assert (articles(reply), "person" in reply.text) == ([], True)


def test_an_order_system_that_is_down_is_reported():
    class Down:
        def order(self, *_):
            raise ConnectionError

        orders = parcel = order

    with Agent("router", shop=Down()) as agent:
        assert "can't reach" in agent.ask("Cancel order 70001", customer="c1001").text


@pytest.mark.parametrize(
    "text", ["Cancel everything except the teapot", "Refund the mug, I'll keep the teapot", "除了茶壶都退了"]
)
def test_goods_that_are_to_stay_are_not_among_the_items(text):
    items = [
        Item(id="M", name="马克杯", name_en="Mug", unit_price=5),
        Item(id="T", name="茶壶", name_en="Teapot", unit_price=9),
    ]
    order = Order(id="1", customer_id="c", status="paid", total=14, currency="CNY", items=items)
    assert find_item_ids(order, text) == ["M"]


def test_whoever_names_every_item_is_asked_which_unless_they_say_all(opened):
    items = [Item(id="F", name="Desk fan", unit_price=5), Item(id="S", name="Kitchen scales", unit_price=9)]
    order = Order(id="41007", customer_id="ann", status="paid", total=14, currency="CNY", items=items)

    class OneOrder:
        def order(self, order_id):
            return order if order_id == order.id else None

        def orders(self, customer_id, limit=None):
            return [order]

        def parcel(self, number):
            return None

    agent = opened.enter_context(Agent("router", shop=OneOrder()))
    asked = agent.ask("I ordered a fan and scales together. Please cancel the scales", customer="ann")
    assert asked.choices == ["Desk fan", "Kitchen scales", "All of them"]
    assert agent.ask("the scales", customer="ann").pending.actions[0].amount == 9
    assert agent.ask("Cancel both the fan and the scales", customer="ann", thread="b").pending.actions[0].amount == 14


def test_a_side_question_that_the_model_fails_on_leaves_the_confirmation_open_and_no_reason(start):
    agent = start(call("cancel_order", order_id="70001"))
    asked, again = agent.ask("Cancel 70001"), agent.ask("Why was it so dear?")
    assert (again.status, again.reason, again.pending) == ("needs_confirmation", None, asked.pending)
    assert "can't answer" in again.text


def test_never_mind_drops_a_task(router):
    assert talk(router, "Change the address of 70001", "never mind").status == "answered"
    assert router.ask("Where is order 70002?").status == "answered"


def test_the_same_question_is_not_asked_three_times(router):
    first, second, third = map(router.ask, ["Change the address of 70001", "hmm", "hmm"])
    assert (first.status, second.status, third.status) == ("needs_input", "needs_input", "answered")
    assert router.ask("yes").status == "handed_off"


@pytest.mark.parametrize(
    ("question", "pick"), [("Where's my package?", "the second one"), ("我的快递到哪了", "第二个")]
)
def test_a_choice_is_picked_by_its_place(router, question, pick):
    assert looked_up(talk(router, question, pick)) == [("query_logistics", "70002")]


def test_none_of_these_offers_other_orders(router):
    first, second = router.ask("Where's my package?"), router.ask("none of these")
    assert second.choices and not set(first.choices) & set(second.choices)


def test_the_other_one_is_not_the_order_in_focus(router):
    reply = talk(router, "Where's my package?", "the first one", "what about the other one?")
    assert "ORD20240601" not in reply.text and "70002" in reply.text


def test_it_is_the_product_in_focus(router):
    assert "420" in talk(router, "How much is the power bank in your shop?", "How much does it weigh?").text


def test_the_name_of_goods_sways_no_intent(router):
    assert looked_up(router.ask("When will the power bank arrive?")) == [("query_logistics", "70002")]


@pytest.mark.parametrize("text", ["The kettle arrived stained, I want to return it", "水壶有污渍，我要退货"])
def test_what_was_just_said_is_not_asked(router, text):
    reply = router.ask(text)
    assert (proposed(reply), reply.steps[-1].args["kind"]) == ([("apply_refund", "70003")], "quality")


def test_a_return_of_what_has_not_shipped_is_a_cancellation(router):
    assert proposed(router.ask("I want to return the lamp")) == [("cancel_order", "70001")]


@pytest.mark.parametrize(
    "text",
    [
        "发货也太慢了吧",
        "Why am I being charged a membership fee? I don't want it",
        "Please hold my parcel until next week",
        "Remove the socks from my order",
        "Cancel the socks",
        "How do I fix my robot vacuum? It won't charge",
    ],
)
def test_no_write_is_proposed_for_goods_that_were_not_named_or_chosen(router, text):
    assert proposed(router.ask(text)) == []


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("亲你家走啥快递呀", "快递公司"),
        ("邮费咋算的", "运费"),
        ("可以开发票么", "发票"),
        ("do u take visa", "Payment methods"),
    ],
)
def test_a_colloquial_question_finds_its_article_and_cites_its_title(router, text, title):
    reply = router.ask(text)
    assert articles(reply)[0] == title
    assert ".md" not in reply.text


def test_what_no_article_covers_is_not_answered_from_a_neighbour(router):
    reply = router.ask("Do you offer gift wrapping for birthday presents?")
    assert (articles(reply), "person" in reply.text) == ([], True)


def test_a_faqs_own_question_gets_its_answer(router, tmp_path):
    answers = {"Is there a repacking charge?": "It is 15%.", "Can I fetch my order from the depot?": "Not yet."}
    path = tmp_path / "faq.csv"
    path.write_text("question,answer\n" + "".join(f"{question},{text}\n" for question, text in answers.items()))
    import_knowledge(router.knowledge, [path])
    for question, text in answers.items():
        assert text in router.ask(question).text


def test_one_question_about_an_order_gets_one_answer(router):
    reply = router.ask("When did I place order 70003?")
    assert "placed" in reply.text and "refund" not in reply.text and "Parcel" not in reply.text


def test_orders_are_added_up_by_their_amounts(router):
    assert "¥2,298" in router.ask("How much did I spend on 88231 and 70003 in total?").text


@pytest.mark.parametrize("mode", ["composed", "checked"])
def test_an_id_is_never_a_number_in_a_sum(start, mode):
    script = [call("calculate", expression="88231+70003"), "1", "dont_know", "dont_know"]
    reply = start(*script, settings={"replies": {"mode": mode}}).ask("How much did I spend on 88231 and 70003?")
    assert reply.steps[0].outcome != "ok"
    assert "158234" not in reply.text


def test_a_users_tool_gets_its_slots_gathered(opened):
    @tool
    def book_fitting(slot: Literal["morning", "evening"], postcode: str) -> str:
        """Book a fitter's visit."""
        return f"Booked for the {slot} at {postcode}."

    book_fitting.metadata = {"write": True, "examples": ["Can a fitter come round?"]}
    with Agent("router", tools=[book_fitting]) as agent:
        reply = talk(agent, "Could a fitter come round to mine?", "evening please", "YO1 7HH")
        assert agent.confirm(reply.pending.id).text.endswith("Booked for the evening at YO1 7HH.")


def test_the_dialogue_state_outlasts_the_process(opened):
    with Agent("router") as agent:
        agent.ask("Change the address of 70001")
    with Agent("router") as agent:
        assert proposed(agent.ask("9 Mill Lane, York")) == [("change_address", "70001")]


def test_the_remedies_for_a_fault_are_offered_again_after_a_side_question(router):
    reply = talk(router, "my kettle turned up with a cracked lid", "who pays for sending it back?")
    assert (articles(reply)[:1], reply.choices[0]) == (["Return postage"], "Return it for a refund")
    assert proposed(router.ask("the first one")) == [("apply_refund", "70003")]


def test_a_price_is_not_taken_for_the_shipping_fee(router):
    assert "¥5,799" in router.ask("how much is laptop B").text


def test_a_number_in_a_message_is_never_taken_for_a_page(router):
    assert looked_up(router.ask("I ordered the lamp 2 days ago, what did I pay?")) == [("query_order", "70001")]


def test_whoever_asks_for_their_only_order_gets_it_though_it_has_arrived(router):
    assert "70003" in router.ask("where is my order", thread="g", customer="kefu-guest:70003").text


def test_a_colour_that_is_not_sold_is_denied(router):
    assert router.ask("does this come in blue?", product="KET-1").text.startswith("None of them")


@pytest.mark.parametrize(
    "report", ["I've sent it back, the tracking number is 9400111899", "已经寄回去了，退货单号是 9400111899"]
)
def test_a_returns_tracking_number_is_not_taken_for_an_order(opened, report):
    policy = {"goods_first": True, "return_address": "1 Depot Road"}
    agent = opened.enter_context(Agent("router", settings={"shop": {"policy": policy}}))
    reply = talk(agent, "The kettle is broken, I want a refund", "yes", report)
    assert looked_up(reply) == [("report_return", "70003", "9400111899")]


class OneTeapot:
    only = Order(
        id="1001",
        customer_id="ann",
        status="paid",
        total=54,
        currency="CNY",
        items=[Item(id="POT", name="Teapot", unit_price=54)],
    )

    def order(self, order_id):
        return self.only if order_id == "1001" else None

    def orders(self, customer_id, limit=20):
        return [self.only]


@pytest.mark.parametrize(
    "message", ["Where is order 1004?", "Please cancel order no. 1004", "订单1004到哪了", "帮我取消订单 1004"]
)
def test_a_short_number_that_is_not_theirs_is_never_taken_for_their_only_order(opened, message):
    reply = opened.enter_context(Agent("router", shop=OneTeapot())).ask(message, customer="ann")
    assert [step.outcome for step in reply.steps] == ["not_found"]
    assert ("1004" in reply.text, reply.pending) == (True, None)


@pytest.mark.parametrize("message", ["Where is my order? I paid 1299", "I placed my order 2 days ago, where is it?"])
def test_another_short_number_is_no_order(opened, message):
    reply = opened.enter_context(Agent("router", shop=OneTeapot())).ask(message, customer="ann")
    assert "Order 1001" in reply.text


def test_the_start_of_a_longer_number_is_no_order_of_its_own(opened):
    class TwoParts(OneTeapot):
        def order(self, order_id):
            return next((order for order in self.orders("ann") if order.id == order_id), None)

        def orders(self, customer_id, limit=20):
            return [self.only, self.only.model_copy(update={"id": "1001-2"})]

    reply = opened.enter_context(Agent("router", shop=TwoParts())).ask("Please cancel order 1001-2", customer="ann")
    assert proposed(reply) == [("cancel_order", "1001-2")]
