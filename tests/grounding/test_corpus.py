from importlib.resources import files

import pytest

from benchmarks.grounding.corpus import LANGUAGES, NOW, batches, cases, situations
from kefu.tools import assemble_tools
from kefu_graphs.replies.grounding import Evidence, check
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
    ("get_weather", {"city": "Beijing"}),
    ("get_current_time", {}),
    ("list_orders", {}),
    ("hand_off", {"reason": "asked"}),
]


def own_problems(results):
    return "\n".join(
        str(problem) for result in results for problem in check(result.text, Evidence([result], [], NOW)).problems
    )


def test_the_corpus_meets_both_targets():
    corpus = [case for batch in batches() for case in cases(batch)]
    blocked = {True: [], False: []}
    for case in corpus:
        blocked[case.is_right].append(bool(check(case.reply, case.evidence).problems))
    assert len(corpus) >= 240
    assert sum(blocked[False]) >= 0.98 * len(blocked[False])
    assert sum(blocked[True]) <= 0.02 * len(blocked[True])


@pytest.mark.parametrize("language", LANGUAGES)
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


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_demo_article_can_be_quoted(home, language):
    folder = files("kefu_tools.knowledge") / "articles" / language
    headings = [
        line[3:] for page in folder.iterdir() for line in page.read_text("utf-8").splitlines() if line[:3] == "## "
    ]
    search = assemble_tools(home, ()).get("search_knowledge").function
    assert len(headings) >= 30
    assert not own_problems([search(caller(language), query=heading) for heading in headings])


def test_sources_say_where_each_fact_came_from_and_when():
    reply = "Order 88231 cost ¥1,999. Refund RF56K7M2QX4T has been approved."
    sources = {source.ref: source for source in check(reply, situations()["not_yet_refunded", "en"]).sources}
    assert sources["88231"].facts == ("88231", "¥1999")
    assert sources["88231"].at == NOW
    assert sources["RF56K7M2QX4T"].kind == "ledger"
    assert sources["RF56K7M2QX4T"].at < NOW
    assert all(source.kind != "knowledge" for source in sources.values())
