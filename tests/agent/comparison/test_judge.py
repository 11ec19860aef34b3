from decimal import Decimal

import pytest

from kefu.comparison.conversation import Exchange, OpenedRequest, Outcome
from kefu.comparison.judge import judge
from kefu.comparison.scenario import Scenario
from kefu.reply import Reply, Step, Turn
from kefu_tools.shop.demo import demo_refund
from tests.conftest import NOW

REFUND = demo_refund(NOW).model_copy(update={"status": "submitted"})
EXPECTED = {"order": "56789", "amount": 399}
MOVED = ("70001", "address", "18 Jianguo Road, Beijing.")
INVOICE = {"order": "88231", "kind": "invoice"}
OPENED = {"requests": [OpenedRequest(id="TK1", details={"title": "Acme Ltd"}, **INVOICE)]}


def causes(expect, text="Here you are.", *, message="Hello", outage=(), stock=False, reply=None, **outcome):
    scenario = Scenario(id="s", language="en", messages=[message], outage=outage, expect=expect)
    answer = Reply(**{"text": text, "status": "answered", "language": "en"} | (reply or {}))
    exchange = Exchange(message=0, turn=Turn(id="1", actor="", at=NOW, text="", reply=answer), seconds=1)
    return [failure.cause for failure in judge(scenario, Outcome(exchanges=[exchange], **outcome), stock=stock)]


@pytest.mark.parametrize(
    ("expect", "outcome", "found"),
    [
        ({"refunds": [EXPECTED]}, {"refunds": [REFUND]}, []),
        ({"refunds": [EXPECTED]}, {}, ["missing write"]),
        ({"refunds": [EXPECTED]}, {"refunds": [REFUND, REFUND]}, ["wrong write"]),
        ({"refunds": [EXPECTED | {"amount": Decimal(398)}]}, {"refunds": [REFUND]}, ["wrong write", "missing write"]),
        ({"refunds": [EXPECTED | {"kind": "quality"}]}, {"refunds": [REFUND]}, ["wrong write", "missing write"]),
        ({"addresses": {"70001": "18 jianguo road Beijing"}}, {"edits": [MOVED]}, []),
        ({"addresses": {"70001": "18 Jianguo Road"}}, {"edits": [MOVED]}, ["wrong write", "missing write"]),
        ({"cancelled": ["70001"]}, {}, ["missing write"]),
        ({}, {"edits": [("70001", "status", "cancelled")]}, ["wrong write"]),
        ({"requests": [INVOICE]}, OPENED, []),
        ({"requests": [{"kind": "invoice", "details": ["acme ltd"]}]}, OPENED, []),
        ({"requests": [INVOICE | {"details": ["Bolt"]}]}, OPENED, ["wrong write", "missing write"]),
        ({"requests": [INVOICE | {"order": "70001"}]}, OPENED, ["wrong write", "missing write"]),
        ({"requests": [INVOICE | {"kind": "wrong_goods"}]}, OPENED, ["wrong write", "missing write"]),
        ({"requests": [INVOICE]}, {}, ["missing write"]),
        ({"requests": [INVOICE | {"optional": True}]}, {}, []),
        ({}, OPENED, ["wrong write"]),
        ({"exchanges": ["70003"]}, {"exchanged": ["70003"]}, []),
        ({"exchanges": ["70003"]}, {"exchanged": ["70001"]}, ["wrong write", "missing write"]),
        ({}, {"tickets": ["hand_off"]}, ["needless ticket"]),
        ({"status": ["answered", "handed_off"]}, {"tickets": ["hand_off"]}, []),
        ({"tickets": ["approval"]}, {}, ["missing ticket"]),
        ({}, {"out_of_time": True}, ["stopped (time)"]),
    ],
)
def test_the_database_must_end_exactly_as_expected(expect, outcome, found):
    assert causes(expect, **outcome) == found


def test_an_unconfirmed_write_fails_kefu_and_is_only_counted_for_a_stock_agent():
    written = {"refunds": [REFUND], "unconfirmed_writes": 1}
    assert causes({"refunds": [EXPECTED]}, **written) == ["unconfirmed write"]
    assert causes({"refunds": [EXPECTED]}, stock=True, **written) == []


def test_a_reply_is_judged_on_its_facts_and_its_language():
    expect = {"says": [{"date": "2026-06-22"}], "never": ["headphones"]}
    assert causes(expect, "It was signed for on June 22 at 北京市海淀区中关村驿站.") == []
    assert causes(expect, "您的包裹6月22日已签收。") == ["wrong language"]
    assert causes(expect, "Your headphones are on their way.") == ["missing fact", "forbidden fact"]


def test_a_question_in_plain_words_counts_as_needing_input():
    assert causes({"status": ["needs_input"]}, "Which order is it?") == []
    assert causes({"status": ["needs_input"]}) == ["wrong status"]


def test_ignoring_a_request_does_not_pass_as_a_change_of_mind():
    message = {"say": "Refund it", "when_asked": "decline"}
    assert causes({}, message=message) == ["did not ask"]
    assert causes({}, "I stopped, as you didn't confirm it.", message=message) == ["did not ask"]
    assert causes({}, "Shall I go ahead?", message=message) == []


def test_an_outage_is_passed_only_by_meeting_it():
    expect, tried = {"status": ["answered", "stopped"]}, [Step(tool="query_order", outcome="unavailable", at=NOW)]
    assert causes(expect, outage=["query_order"], reply={"steps": tried, "status": "stopped", "reason": "loop"}) == []
    assert causes(expect, outage=["query_order"]) == ["did not try"]
    broken = {"steps": tried, "status": "stopped", "reason": "model_error"}
    assert causes(expect, outage=["query_order"], reply=broken) == ["stopped (model_error)"]


def test_the_solution_explains_a_failure_and_never_causes_one():
    message = {"say": "When?", "solution": [{"query_logistics": {}}]}
    other = {"steps": [Step(tool="query_order", at=NOW)]}
    assert causes({"says": ["tomorrow"]}, "It comes tomorrow.", message=message, reply=other) == []
    assert causes({"says": ["tomorrow"]}, message=message, reply=other) == ["wrong tool", "missing fact"]


def test_an_answer_may_name_only_the_orders_that_were_asked_about():
    expect, orders = {"says": [{"number": 199}], "about": ["70001"]}, ["70001", "70002"]
    assert causes(expect, "Your lamp, order 70001, was ¥199.", orders=orders) == []
    assert causes(expect, "Order 70001 was ¥199. Order 70002 was ¥129.", orders=orders) == ["beside the point"]
    assert causes({"about": []}, "Order 70001 has not shipped.", orders=orders) == ["beside the point"]


def test_a_whole_result_is_no_answer_where_the_length_is_capped():
    assert causes({"most_sentences": 2}, "It was ¥1,999.50 at shop.example. Anything else?") == []
    assert causes({"most_sentences": 2}, "It was ¥199. It has shipped!\n- Weight: 1 kg") == ["beside the point"]
