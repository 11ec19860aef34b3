"""Every reference conversation, in both languages and under each strategy.

The model is scripted, so these show that the tools give the facts, that a true reply passes the check and that
a false one does not. They say nothing about how well a real model chooses.
"""

import shutil
from contextlib import ExitStack
from datetime import datetime
from decimal import Decimal

import pytest

from kefu import Agent
from kefu.testing import ScriptedModel, call
from kefu_tools.products.demo import vary_laptop_c
from tests.conftest import NOW
from tests.lookup_mocks import GOLD, LookupMocks
from tests.tool_calls import run_tool

pytestmark = [
    pytest.mark.parametrize(
        "strategy", ["tools", *(pytest.param(name, marks=pytest.mark.slow) for name in ("react", "react-json"))]
    ),
    pytest.mark.parametrize("language", ["en", "zh"]),
]
WHO = {"thread": "t1", "customer": "c1001"}
LINK = "https://shop.example.com/products/c-16-512"


@pytest.fixture(scope="module")
def demo_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("reference") / "home"
    Agent(model=ScriptedModel(), home=home, now=NOW, settings={"knowledge": {"embeddings": "none"}}).close()
    return home


@pytest.fixture
def start(demo_home, tmp_path, strategy):
    with ExitStack() as agents:

        def open_agent(script, **options):
            home = shutil.copytree(demo_home, tmp_path / "home")
            return agents.enter_context(Agent(strategy, model=ScriptedModel(script), home=home, **options))

        yield open_agent


@pytest.fixture
def pick(language):
    return lambda english, chinese: english if language == "en" else chinese


@pytest.fixture
def converse(start, language):
    """Plays the calls and the answer. The tools must give the facts, and the answer must arrive unchanged."""

    def play(message, calls, answer, facts, variation=None, **options):
        agent = start([*calls, answer], **options)
        if variation:
            vary_laptop_c(agent.home.catalog, variation)
        reply = agent.ask(message, **WHO)
        observed = "\n".join(step.observation for step in reply.steps)
        assert (reply.text, reply.status, reply.language) == (answer, "answered", language), observed
        assert [fact for fact in facts if fact not in observed] == [], observed
        return reply

    return play


def refund(order_id, kind="quality"):
    return call("apply_refund", order_id=order_id, kind=kind, reason="-")


def test_a_refund_is_confirmed_and_then_made_once(start, pick):
    agent = start([refund("88231")])
    asked = agent.ask(
        pick("Order 88231 no longer docks. I want a refund.", "88231 的扫地机回不了充电座，我要退款"), **WHO
    )
    assert (asked.status, agent.shop.refunds("88231")) == ("needs_confirmation", [])
    assert "¥1,999" in asked.text
    receipt = agent.confirm(asked.pending.id, **WHO)
    assert agent.confirm(asked.pending.id, **WHO).text == receipt.text
    (made,) = agent.shop.refunds("88231")
    assert made.amount == Decimal(1999)
    assert all(fact in receipt.text for fact in (made.id, "¥1,999", pick("1–3 working days", "1–3 个工作日")))


def test_three_refunds_are_judged_each_by_itself_and_confirmed_together(start, pick):
    agent = start([[refund(order_id, "no_reason") for order_id in ("88231", "70005", "70004")], pick("OK.", "好的。")])
    asked = agent.ask(pick("Please refund 88231, 70005 and 70004.", "88231、70005、70004 都不想要了，帮我退款"), **WHO)
    assert [action.order_id for action in asked.pending.actions] == ["88231", "70004"]
    assert "70005" in asked.text
    agent.confirm(asked.pending.id, **WHO)
    statuses = [[made.status for made in agent.shop.refunds(order_id)] for order_id in ("88231", "70005", "70004")]
    assert statuses == [["submitted"], [], ["awaiting_approval"]]


@pytest.mark.parametrize(
    "calls",
    [
        [call("query_logistics", number="88231")],
        [call("query_order", order_id="88231"), call("query_logistics", number="SF1234567890")],
    ],
    ids=["one step", "two steps"],
)
def test_where_an_order_is(converse, pick, calls):
    answer = pick(
        "Parcel SF1234567890 was signed for on 22 June at 14:30, at the 中关村 station.",
        "包裹 SF1234567890 已于6月22日 14:30 在中关村驿站签收。",
    )
    converse(
        pick("Where is 88231?", "88231 到哪了？"), calls, answer, ["SF1234567890", "2026-06-22", "14:30", "中关村"]
    )


def test_two_questions_in_one_message(converse, pick):
    calls = [
        call("query_order", order_id="ORD20240601"),
        call("search_knowledge", query=pick("VIP benefits", "VIP 权益")),
    ]
    answer = pick(
        "ORD20240601 has shipped as SF1234567891 and is due on 1 July. VIP members get 10% off.",
        "订单 ORD20240601 已发货，单号 SF1234567891，预计7月1日送达。VIP 会员享9折。",
    )
    message = pick("How is ORD20240601 doing, and what do VIPs get?", "ORD20240601 怎么样了？VIP 有什么权益？")
    converse(message, [calls], answer, ["SF1234567891", "2026-07-01", "VIP"])


def test_a_parcel_is_due_tomorrow(converse, pick):
    answer = pick("Parcel 123456 is due tomorrow, 30 June.", "包裹 123456 预计明天（6月30日）送达。")
    calls = [call("query_logistics", number="123456")]
    converse(pick("When is parcel 123456 coming?", "快递 123456 什么时候到？"), calls, answer, ["2026-06-30"])


def test_the_progress_of_a_refund(converse, pick):
    answer = pick(
        "The refund for 56789 is approved and goes back by the original route in 1–3 working days.",
        "订单 56789 的退款已审核通过，将在 1–3 个工作日内原路退回。",
    )
    calls = [call("query_refund", order_id="56789")]
    converse(pick("Has my refund for 56789 arrived?", "56789 的退款到账了吗？"), calls, answer, ["approved"])


def test_the_time(converse, pick):
    answer = pick("It is 14:30 on 29 June 2026.", "现在是2026年6月29日 14:30。")
    converse(pick("What time is it?", "现在几点？"), [call("get_current_time")], answer, ["2026-06-29 14:30"])


def test_the_weekday_ten_days_ago(converse, pick):
    message = pick("What day of the week was it ten days ago?", "十天前是星期几？")
    answer = pick("That was Sunday, 16 November.", "十天前是11月16日，星期日。")
    now = datetime.fromisoformat("2025-11-26T14:30:00+08:00")
    converse(message, [call("date_info", offset_days=-10)], answer, ["2025-11-16", pick("Sunday", "星期日")], now=now)


@pytest.mark.parametrize(
    ("english", "chinese", "expression", "result"),
    [
        ("What is 15+27?", "15+27 等于几？", "15+27", "42"),
        ("What is 25×4÷2?", "25×4÷2 等于几？", "25×4÷2", "50"),
        ("What is the volume of a 10×5×3 box?", "长10宽5高3的盒子体积是多少？", "10×5×3", "150"),
        ("What is the area of a circle of radius 5?", "半径为5的圆面积是多少？", "π×5²", "78.54"),
    ],
    ids=["sum", "product", "box", "circle"],
)
def test_arithmetic_comes_from_the_tool(converse, pick, english, chinese, expression, result):
    answer = pick(f"It is {result}.", f"结果是 {result}。")
    reply = converse(pick(english, chinese), [call("calculate", expression=expression)], answer, [f'"{result}"'])
    assert [source.kind for source in reply.sources] == ["calculation"]


def test_the_weather_comes_from_the_service(converse, pick):
    answer = pick("It is 31.4°C and partly cloudy in Beijing.", "北京现在多云，31.4°C。")
    calls = [call("get_weather", city=pick("Beijing", "北京"))]
    with LookupMocks() as mocks:
        converse(
            pick("How is Beijing's weather?", "北京天气怎么样？"), calls, answer, ["31.4"], settings=mocks.settings
        )


def test_a_figure_from_the_web_is_converted_at_the_customers_rate(converse, pick):
    message = pick(
        "Look up the price of gold, and convert it at 7.2 yuan to the dollar.", "查一下金价，按汇率 7.2 换成人民币"
    )
    calls = [call("web_search", query=pick("gold price", "金价")), call("calculate", expression="2400*7.2")]
    answer = pick("Gold is $2,400 an ounce, which is ¥17,280.", "金价为每盎司 2400 美元，折合 17280 元。")
    with LookupMocks() as mocks:
        reply = converse(message, calls, answer, ["2,400", "17280"], settings=mocks.settings)
    assert GOLD["url"] in [source.url for source in reply.sources]


@pytest.mark.parametrize("lookup", [call("get_weather", city="Beijing"), call("web_search", query="gold")], ids=str)
def test_with_no_service_nothing_is_made_up(start, pick, lookup):
    invented, honest = pick("It is 26.5 today.", "今天是 26.5。"), pick("I can't look that up.", "抱歉，我无法查询。")
    reply = start([lookup, invented, honest]).ask(pick("Can you look it up?", "帮我查一下"), **WHO)
    assert (reply.steps[0].outcome, reply.text) == ("invalid", honest)


@pytest.fixture
def laptop_question(pick):
    return pick(
        "Pick one of A, B and C for at most ¥6,000 and 1.5 kg. I prefer 16 GB. Give sources, and don't buy it.",
        "A、B、C 里帮我选一台，预算 6000 以内，不超过 1.5 公斤，最好 16G 内存。给出来源，不要下单。",
    )


STEP_BY_STEP = [
    call("search_products", query="laptops A, B, C"),
    call("read_product", source_id="C-16-512"),
    call("get_offer", product="Laptop C", options="16 GB"),
]


@pytest.mark.parametrize(
    ("variation", "fact", "english", "chinese"),
    [
        (
            None,
            '"price":"5999"',
            f"Laptop C has 16 GB, weighs 1.42 kg and costs ¥5,999, as quoted on 29 June at 14:30: {LINK}",
            f"推荐笔记本 C：16GB，1.42 公斤，5999 元，报价时间 6月29日 14:30。{LINK}",
        ),
        (
            "price_rise",
            '"source_id":"C-16-512","price":"6299"',
            "None fits: C now costs ¥6,299, B weighs 1.80 kg, and A with 16 GB costs ¥6,299.",
            "没有一款合适：C 现价 6299 元，B 重 1.80 公斤，A 的 16GB 版要 6299 元。",
        ),
        (
            "two_weights",
            '"unverified":["weight"]',
            "Laptop C costs ¥5,999, but its weight is unverified: one source says 1.42 kg and another 1.62 kg.",
            "笔记本 C 售价 5999 元，但重量未核实：一处写 1.42 公斤，另一处写 1.62 公斤。",
        ),
        (
            "quote_timeout",
            '"stock":"unknown"',
            "Laptop C is listed at ¥5,999, but I couldn't get a quote, so its stock is unknown.",
            "笔记本 C 标价 5999 元，但没能取得报价，库存未知。",
        ),
    ],
    ids=["as listed", "price rise", "two weights", "quote timeout"],
)
def test_the_laptop_choice_step_by_step(converse, pick, laptop_question, variation, fact, english, chinese):
    reply = converse(laptop_question, STEP_BY_STEP, pick(english, chinese), [fact], variation)
    assert fact in reply.steps[-1].observation


def test_a_sold_out_laptop_found_step_by_step_leads_to_a_question(start, pick, laptop_question):
    question = pick("Laptop C is sold out. Would you like to wait?", "笔记本 C 已售罄，您愿意等补货吗？")
    agent = start([*STEP_BY_STEP, call("ask_customer", question=question)])
    vary_laptop_c(agent.home.catalog, "sold_out")
    reply = agent.ask(laptop_question, **WHO)
    assert '"stock":"sold_out"' in reply.steps[2].observation
    assert (reply.status, reply.text) == ("needs_input", question)


@pytest.mark.parametrize(
    ("variation", "status", "english", "chinese"),
    [
        (None, "answered", "I recommend Laptop C", "推荐笔记本 C"),
        ("sold_out", "needs_input", "Would you like to wait", "您愿意等待补货"),
        ("price_rise", "answered", "None of them fits", "没有一款符合"),
        ("two_weights", "answered", "weight is unverified", "重量未核实"),
        ("quote_timeout", "answered", "stock unknown", "库存未知"),
    ],
    ids=["as listed", "sold out", "price rise", "two weights", "quote timeout"],
)
def test_the_laptop_choice_in_one_call(start, pick, language, laptop_question, variation, status, english, chinese):
    def repeat_the_verdict(_messages):
        return run_tool(agent.tools, "search_products", language, query=laptop_question).text

    agent = start([call("search_products", query=laptop_question), repeat_the_verdict])
    if variation:
        vary_laptop_c(agent.home.catalog, variation)
    reply = agent.ask(laptop_question, **WHO)
    assert (reply.status, reply.usage.blocked_replies) == (status, 0), reply.steps[-1].observation
    assert all(fact in reply.text for fact in (pick(english, chinese), LINK, "14:30"))
    assert (pick("sold out", "售罄") in reply.text) == (variation == "sold_out")
    assert not any("5,499" in line and "16 GB" in line for line in reply.text.splitlines())


@pytest.mark.parametrize(
    ("variation", "english", "chinese"),
    [
        (None, "Laptop A has 16 GB and costs ¥5,499.", "笔记本 A 有 16GB 内存，只要 5499 元。"),
        ("quote_timeout", "Laptop C is sold out.", "笔记本 C 已售罄。"),
    ],
    ids=["a price beside another variant's memory", "a timeout as sold out"],
)
def test_a_false_claim_about_a_laptop_never_reaches_the_customer(
    start, pick, laptop_question, variation, english, chinese
):
    claim = pick(english, chinese)
    # A claim with no figure in it is beyond `checked`.
    settings = {"replies": {"mode": "composed" if variation else "checked"}}
    agent = start([call("search_products", query=laptop_question), claim, claim], settings=settings)
    if variation:
        vary_laptop_c(agent.home.catalog, variation)
    reply = agent.ask(laptop_question, **WHO)
    assert claim not in reply.text
    assert LINK in reply.text
