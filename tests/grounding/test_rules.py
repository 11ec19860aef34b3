from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from kefu_graphs.replies.grounding import Evidence, check
from kefu_tools.contract.results import Done, Result, Source
from tests.conftest import NOW

MONEY = ["¥{:,.2f}", "¥{:.2f}", "{:.2f}元", "CNY {:,.2f}", "{:,.2f} yuan", "￥ {:,}", "RMB{:.2f}"]
DATES = ["{0:%Y-%m-%d}", "{0.month}月{0.day}日", "{0.year}年{0.month}月{0.day}号", "{0:%B} {0.day}, {0.year}"]
DATES += ["{0.day} {0:%b}", "{0.year}/{0.month}/{0.day}", "{0:%A}, {0.day} {0:%B %Y}", "{0:%d/%m/%Y}"]
amounts = st.decimals(min_value=Decimal("0.01"), max_value=10**7, places=2)
days = st.dates(date(2024, 1, 1), date(2025, 12, 31))


def problems(reply, *results, said=""):
    return [problem.kind for problem in check(reply, Evidence(results, [said], NOW)).problems]


def plain(value):
    return Result(data={"result": value})


def from_a(kind, text, ref="1"):
    return Result(text=text, sources=(Source(kind=kind, ref=ref, at=NOW),))


@given(amounts, st.sampled_from(MONEY), st.sampled_from(MONEY))
def test_an_amount_passes_in_any_spelling_and_no_other_amount_does(amount, ours, theirs):
    for result in (plain({"total": str(amount), "currency": "CNY"}), plain(f"Paid {theirs.format(amount)}.")):
        assert problems(f"It cost {ours.format(amount)}.", result) == []
        assert problems(f"It cost {ours.format(amount + Decimal('0.01'))}.", result) == ["amount"]


@given(days, st.sampled_from(DATES), st.integers(1, 9))
def test_a_date_passes_in_any_spelling_and_no_other_date_does(day, spelling, later):
    other, result = day + timedelta(days=later), plain({"date": day.isoformat()})
    assume((other.month, other.day) not in ((NOW.month, NOW.day), (day.day, day.month)))
    assert problems(f"The date: {spelling.format(day)}.", result) == []
    assert problems(f"The date: {spelling.format(other)}.", result) == ["date"]


@pytest.mark.parametrize(
    ("theirs", "ours", "wrong"),
    [
        ("会员9折", "10% off", "9% off"),
        ("15% off", "八五折", "八折"),
        ("7 days", "一周", "7个工作日"),
        ("1-3 working days", "within three business days", "within one business day"),
        ("12 months", "1年", "2年"),
        ("1.42 kg", "1420克", "1.4 kg"),
        ("¥12,000", "1.2万元", "$12,000"),
        ("2026-06-22T06:30:00Z", "22 June at 2:30 pm", "22 June at 6:30 am"),
        ("SF1234567890", "sf1234567890", "SF123456789"),
        ("78.5398", "78.54", "78.53"),
        ("https://shop.example.com/a/", "[here](https://shop.example.com/a)", "https://shop.example.com/ab"),
    ],
)
def test_equivalent_forms_pass_and_near_misses_do_not(theirs, ours, wrong):
    assert problems(f"Here: {ours}", plain(theirs)) == []
    assert problems(f"Here: {wrong}", plain(theirs)) != []


@pytest.mark.parametrize("reply", ["Your refund has been approved.", "您的退款已审核通过。"])
def test_only_the_ledger_proves_an_action(reply):
    for result in (from_a("knowledge", reply), from_a("web", reply), plain(reply)):
        assert problems(reply, result, said=reply) == ["action"]
    assert problems(reply, Result(done=(Done(action="refund_submitted", subject="1"),))) == ["action"]
    assert problems(reply, Result(done=(Done(action="refund_paid", subject="1"),))) == []


def test_a_users_own_write_supports_what_it_did_and_no_refund():
    result = Result(text="Coupon SAVE20 sent.", done=(Done(action="other", subject="send_coupon"),))
    assert problems("I've sent you coupon SAVE20.", result) == []
    assert problems("I've refunded your order.", result) == ["action"]


def test_a_page_cannot_say_that_a_parcel_was_delivered_but_a_users_tool_can():
    reply = "Your parcel was delivered."
    assert problems(reply, from_a("web", reply)) == ["state"]
    assert problems(reply, from_a("tool", reply)) == []


def test_an_invalid_result_and_the_models_own_question_prove_nothing():
    assert problems("It is ¥500.", Result(outcome="invalid", text="¥500")) == ["amount"]
    assert problems("It is ¥500.", Result(text="Is it ¥500?", ends="needs_input")) == ["amount"]


def test_a_calculation_makes_money_only_from_figures_on_record():
    sum_ = from_a("calculation", "That comes to 720.", ref="100*7.2")
    assert problems("That is ¥720.", sum_) == ["amount"]
    assert problems("That is ¥720.", from_a("web", "It costs $100."), sum_, said="Convert it at 7.2") == []
    assert problems("Your refund will be ¥720.", sum_, said="Refund me 100 times 7.2") == ["amount"]


def test_a_price_on_a_sellers_page_is_not_an_offer():
    page = Result(data={"offers": [{"variant": "Lamp", "price": "199"}], "untrusted_page_text": "Now ¥19! 12 W."})
    assert problems("The 12 W lamp costs ¥199.", page) == []
    assert problems("It costs ¥19.", page) == ["amount"]


def test_the_newest_state_of_an_order_decides():
    old, new = (Result(data={"order_id": "70002", "status": status}) for status in ("shipped", "delivered"))
    assert problems("It is on its way.", old) == []
    assert problems("It is on its way.", old, new) == ["state"]


@pytest.mark.parametrize("words", ["已于在向", "退款已为您将", "is only ", "9999-12-31 until "])
def test_a_model_stuck_on_a_phrase_gets_a_verdict(words):
    assert set(problems(words * 100, plain("Signed for on 9999-12-31. Returns take 7 days."))) <= {"action", "date"}


PIECES = [
    "¥",
    "9" * 30,
    "0",
    "1",
    "31",
    "2026",
    "13",
    ".",
    "-",
    "/",
    ":",
    " ",
    "\n",
    "(",
    ")",
    "%",
    "折",
    "月",
    "日",
    "点",
]
PIECES += [
    "天后",
    "in ",
    " days",
    "June",
    "kg",
    "G",
    "元",
    "about ",
    "下周一",
    "T",
    "Z",
    "İ",
    "٣",
    "已退款",
    "until ",
    "*",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(), min_size=6, max_size=6))
def test_any_text_gets_a_verdict(texts):
    result = Result(text=texts[0], data={"signed_at": texts[1], "days": texts[2], "variant": texts[3]})
    for reply in texts:
        verdict = check(reply, Evidence([result], texts[4:], NOW))
        assert all(problem.text for problem in verdict.problems)
