import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kefu_tools.contract.errors import KefuError
from kefu_tools.knowledge.demo import add_demo_articles, demo_passages
from kefu_tools.knowledge.terms import terms
from kefu_tools.knowledge.tools import knowledge_tools
from kefu_tools.shop.settings import Policy
from kefu_tools.store.database import Database
from tests.conftest import NOW, caller
from tests.tools.knowledge.shelves import DEFAULT_MODEL, OFF_TOPIC, REFERENCE_QUESTIONS, add, open_knowledge


@pytest.fixture(params=["none", pytest.param(DEFAULT_MODEL, marks=pytest.mark.real_model, id="hybrid")])
def either_mode(request, database):
    knowledge = open_knowledge(database, request.param)
    add_demo_articles(knowledge)
    assert knowledge.prepare() == (request.param != "none")
    return knowledge


def ask(knowledge, query, language="en"):
    return knowledge_tools(knowledge)[0].function(caller(language), query=query)


def test_the_reference_questions_are_answered_however_they_are_put(either_mode):
    for question, fact in REFERENCE_QUESTIONS:
        assert fact in "".join(hit.text for hit in either_mode.search(question, k=1)), question


def test_nothing_is_found_for_what_the_articles_do_not_cover(either_mode):
    assert {question: hits for question in OFF_TOPIC if (hits := either_mode.search(question))} == {}


@pytest.mark.parametrize(
    ("message", "language", "facts"),
    [
        ("What's the return policy, and how long does shipping take?", "en", ["for 7 days", "2–5 working days"]),
        ("会员有什么权益？可以开发票吗？", "zh", ["9折", "电子发票"]),
    ],
)
def test_two_questions_in_one_message_get_both_answers(either_mode, message, language, facts):
    text = ask(either_mode, message, language).text
    assert [fact for fact in facts if fact in text] == facts


def test_without_abstaining_there_are_k_hits(demo):
    assert len(demo.search("Who won the football?", k=40, abstain=False)) == 40
    with pytest.raises(KefuError, match="k must be 1 or more"):
        demo.search("returns", k=0)


def test_the_tool_quotes_the_best_passage_with_its_title(demo):
    result = ask(demo, "跨省配送要多久", "zh")
    assert result.text == "同城次日达，跨省2–5个工作日送达。（来源：配送时效）"
    assert result.data["passages"][0]["source"] == result.sources[0].ref == "delivery.md › 配送时效"
    assert result.sources[0].at == NOW


def test_the_tool_offers_a_person_when_nothing_fits(demo):
    result = ask(demo, "tell me a joke")
    assert (result.outcome, result.sources) == ("not_found", ())
    assert "a person" in result.text


def test_a_word_that_both_languages_use_is_answered_in_the_customers(demo):
    assert "9折" in ask(demo, "VIP", "zh").text
    assert "10% off" in ask(demo, "VIP", "en").text


def test_a_code_is_found_though_it_looks_like_an_order_number(knowledge):
    add(knowledge, "errors.md", "# Error E10001\nEmpty the bin.\n# Error E10002\nFree the wheel.")
    assert knowledge.search("it shows e10002")[0].text == "Free the wheel."


def test_a_shop_with_one_article_finds_it_and_still_abstains(knowledge):
    assert knowledge.search("gift wrapping", abstain=False) == []
    add(knowledge, "gifts.md", "# Gift wrapping\nWe wrap any order in recycled paper for $3.")
    assert knowledge.search("Could you wrap it as a gift for my mum?")[0].title == "Gift wrapping"
    assert knowledge.search("What is the capital of Peru?") == []


def test_another_worker_notices_an_import(each_database, database, knowledge):
    add(knowledge, "fees.md", "# Shipping fee\nShipping costs $5.")
    theirs = Database(database.engine.url.render_as_string(hide_password=False))
    worker = open_knowledge(theirs)
    assert worker.search("shipping fee")[0].text == "Shipping costs $5."
    add(knowledge, "fees.md", "# Shipping fee\nShipping costs $6.")
    assert [hit.text for hit in worker.search("shipping fee")] == ["Shipping costs $6."]
    theirs.close()


def test_threads_get_the_same_answers_as_one_does(demo):
    questions = [question for question, _ in REFERENCE_QUESTIONS]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(demo.search, questions)) == list(map(demo.search, questions))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters() | st.sampled_from("退货 ,.?and 12345\ud800")))
def test_any_text_can_be_searched_for(demo, query):
    assert len(demo.search(query)) <= 3


def test_terms_ignore_case_width_endings_and_politeness():
    assert terms("Please, my ＶＡＣＵＵＭＳ won't dock") == terms("vacuum docking") == ["vacuum", "dock"]
    assert terms("请问退货吗") == ["退", "货", "退货"]


def test_the_demo_has_the_same_articles_in_both_languages_and_they_state_the_default_policy():
    english, chinese = ([p for p in demo_passages() if p.language == language] for language in ("en", "zh"))
    assert len(english) == len(chinese) >= 30
    policy = Policy()
    for article in (p for p in demo_passages() if p.title in ("Return policy", "退货政策")):
        assert re.findall(r"\d+", article.text)[:2] == [str(policy.no_reason_days), str(policy.quality_days)]


def test_a_composed_reply_picks_whole_sentences_and_keeps_the_source(knowledge):
    steps = "1. Open the app and find your order.\n2. Pick a reason, e.g. the size, and send it.\n"
    add(knowledge, "help.md", f"# Returns\n{steps}\nWe pay the postage on faulty goods. Yes.")
    assert [(line.text, line.always) for line in ask(knowledge, "returns").lines] == [
        ("1. Open the app and find your order.", True),
        ("2. Pick a reason, e.g. the size, and send it.", False),
        ("We pay the postage on faulty goods.", False),
        ("Yes.", False),
        ("(Source: Returns)", True),
    ]


def test_the_answers_to_two_questions_are_one_line_each(demo):
    result = ask(demo, "What's the return policy, and how long does shipping take?")
    assert {line.gist for line in result.lines} == {"Return policy", "Delivery times"}
    assert "\n".join(line.text for line in result.lines) == result.text
