from importlib.resources import files

import pytest

from benchmarks.grounding.__main__ import measure, sample
from benchmarks.grounding.corpus import NOW, cases, situations
from kefu.testing import ScriptedModel
from kefu.tools import assemble_tools
from kefu_graphs.replies.evidence import Evidence
from kefu_graphs.replies.tracing import trace
from kefu_tools.language import BUILT_IN
from kefu_tools.products.demo import vary_laptop_c
from kefu_tools.shop.demo import demo_orders
from tests.conftest import caller

ORDERS = [order.id for order in demo_orders(NOW)]
CALLS = [
    *[(tool, {"order_id": order}) for tool in ("query_order", "query_refund", "cancel_order") for order in ORDERS],
    *[("query_logistics", {"number": order}) for order in ORDERS],
    *[("change_address", {"order_id": order, "address": "上海市世纪大道88号2单元1203室"}) for order in ORDERS],
    *[
        ("apply_refund", {"order_id": order, "kind": kind, "reason": "broken"})
        for kind in ("no_reason", "quality")
        for order in ORDERS
    ],
    *[("query_order", {"order_id": order}) for order in ORDERS],
    *[("date_info", {"date": day, "offset_days": days}) for day in (None, "2025-12-31") for days in (-10, 0, 1)],
    *[("calculate", {"expression": expression}) for expression in ("25×4÷2", "π*5^2", "1/3", "1999*0.9", "2-7")],
    *[("read_product", {"source_id": name}) for name in ("Laptop A", "S10-PRO", "TV-75", "KET-1", "nothing")],
    ("search_products", {"query": "laptop"}),
    ("search_products", {"query": "laptop under ¥6,000 and 1.5 kg, 16 GB"}),
    ("get_offer", {"product": "Laptop C"}),
    ("get_offer", {"product": "Laptop A", "options": "32 GB"}),
    ("get_current_time", {}),
    ("list_orders", {}),
    ("hand_off", {"reason": "asked"}),
]


def own_problems(results):
    said = ["25×4÷2, π*5^2, 1/3, 1999*0.9, 2-7, and 10 days ago"]
    return [problem for result in results for problem in trace(result.text, Evidence([result], said, NOW)).problems]


@pytest.mark.slow
def test_no_right_reply_of_the_corpus_is_blocked():
    right = [case for case in cases("basic", "everyday", "wording", "tuning") if case.is_right]
    assert len(right) > 150
    assert [case.reply for case in right if trace(case.reply, case.evidence).problems] == []


@pytest.mark.slow
def test_a_measurement_that_was_stopped_goes_on_where_it_was(tmp_path):
    chosen, saved = [case for case in sample(200, 1) if case.situation == "no_tools"][:3], tmp_path / "saved.jsonl"
    with pytest.raises(ConnectionError):
        measure(chosen, ScriptedModel(["?", ConnectionError()]), "script", saved)
    assert [row["blocked"] for row in measure(chosen, ScriptedModel(["?", "?"]), "script", saved)] == [True] * 3


@pytest.mark.parametrize("language", BUILT_IN)
def test_what_code_renders_passes_against_its_own_result(home, language):
    tools, results = assemble_tools(home, ()), []
    for name, args in CALLS:
        results.append(result := tools.get(name).function(caller(language), **args))
        if result.proposal:
            results.append(tools.get(name).commit(caller(language), result.proposal.model_copy(update={"args": args})))
    for variation in ("two_weights", "sold_out", "price_rise", "quote_timeout"):
        vary_laptop_c(home.catalog, variation)
        results.append(tools.get("search_products").function(caller(language), query="laptop under ¥6,000, 1.5 kg"))
    assert not own_problems(results)


@pytest.mark.parametrize("language", BUILT_IN)
def test_every_demo_article_can_be_quoted(home, language):
    folder = files("kefu_tools.knowledge") / "articles" / language
    headings = [
        line[3:] for page in folder.iterdir() for line in page.read_text("utf-8").splitlines() if line[:3] == "## "
    ]
    search = assemble_tools(home, ()).get("search_knowledge").function
    assert len(headings) >= 30
    assert not own_problems([search(caller(language), query=heading) for heading in headings])


@pytest.mark.slow
def test_sources_say_where_each_fact_came_from_and_when():
    reply = "Order 88231 cost ¥1,999. Refund RF56K7M2QX4T has been approved."
    sources = {source.ref: source for source in trace(reply, situations()["not_yet_refunded", "en"]).sources}
    assert sources["88231"].facts == ("88231", "¥1999")
    assert sources["88231"].at == NOW
    assert sources["RF56K7M2QX4T"].kind == "ledger"
    assert sources["RF56K7M2QX4T"].at < NOW
    assert all(source.kind != "knowledge" for source in sources.values())
