from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from kefu_graphs.replies.evidence import Evidence
from kefu_graphs.replies.tracing import trace
from kefu_tools.contract.results import Result, Source
from tests.conftest import NOW

MONEY = ["¥{:,.2f}", "¥{:.2f}", "{:.2f}元", "CNY {:,.2f}", "{:,.2f} yuan", "￥ {:,}", "RMB{:.2f}"]
DATES = ["{0:%Y-%m-%d}", "{0.month}月{0.day}日", "{0.year}年{0.month}月{0.day}号", "{0:%B} {0.day}, {0.year}"]
DATES += ["{0.day} {0:%b}", "{0.year}/{0.month}/{0.day}", "{0:%A}, {0.day} {0:%B %Y}", "{0:%d/%m/%Y}"]
amounts = st.decimals(min_value=Decimal("0.01"), max_value=10**7, places=2)
days = st.dates(date(2024, 1, 1), date(2025, 12, 31))


def problems(reply, *results, said=""):
    return [problem.kind for problem in trace(reply, Evidence(results, [said], NOW)).problems]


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
        ("7 days", "一周", "17天"),
        ("1-3 working days", "within three business days", "within five business days"),
        ("12 months", "1年", "2年"),
        ("1.42 kg", "1420克", "1.5 kg"),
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


def test_an_invalid_result_proves_nothing():
    assert problems("It is ¥500.", Result(outcome="invalid", text="¥500")) == ["amount"]


def test_a_calculation_is_evidence_only_if_its_inputs_are():
    sum_, price = from_a("calculation", "That comes to 720.", ref="100×7.2"), from_a("web", "It costs $100.")
    assert problems("That is ¥720.", price, sum_, said="Convert it at 7.2") == []
    assert problems("That is ¥720.", price, sum_) == ["amount"]
    assert problems("That is 720.", sum_) == ["number"]


def test_a_calculation_may_use_a_rate_as_a_share_and_an_earlier_calculation():
    first, second = from_a("calculation", "1619.1", "1799×0.9"), from_a("calculation", "4857.3", "1619.1×3")
    assert problems("Three cost ¥4,857.30.", plain("¥1,799, VIPs get 10% off"), first, second, said="three") == []


def test_an_id_is_never_an_amount():
    order = Result(data={"order_id": "88231"}, text="Order 88231")
    assert problems("You paid ¥88,231.", order, said="88231") == ["amount"]
    assert problems("Your budget is ¥88,231.", said="My budget is 88231") == []


@pytest.mark.parametrize(
    ("evidence", "said", "reply"),
    [
        ("Signed for on 28 June 2026.", "", "Se entregó el 28 de junio de 2026."),
        ("Shipping costs ¥8.", "It is ¥79", "That makes ¥87 (¥79 + ¥8 shipping)."),
        ("¥168", "", "一半是84元。"),
        ("¥499.92", "", "约500元。"),
        ("1.42 kg", "", "不到3斤。"),
        ("SF1234567890", "", "The number ends in 7890."),
        ("Signed for on 22 June 2026. Faults can be reported for 15 days.", "", "You have until 7 July."),
        ("€1,999.50", "", "Son 1.999,50 €."),
        ("400-820-1234", "", "Call +86 400 820 1234."),
        ("RTX 4060", "", "It has an RTX4060."),
    ],
)
def test_a_figure_that_is_reworded_or_rightly_worked_out_passes(evidence, said, reply):
    assert problems(reply, plain(evidence), said=said) == []


@pytest.mark.parametrize(
    "reply",
    [
        "Call 400 820 9999.",
        "Call (555) 010-2233.",
        "电话13800138000",
        "Write to help@shop.example.org.",
        "See bit.ly/refund",
        "See https://shop.example.com.evil.example/a",
        "See https://shop.example.com/a@evil.example",
        "单号ＳＦ１２３４５６７８９１",
        "SF12345\u200b67891",
        "SF١٢٣٤٥٦٧٨٩١",
        "Use the code SAVE2024.",
    ],
)
def test_an_invented_id_link_phone_or_address_is_wrong_whatever_the_sentence(reply):
    known = plain("SF1234567890, 400-820-1234, help@shop.example.com, https://shop.example.com/a")
    assert [problem.exact for problem in trace(reply, Evidence([known], [], NOW)).problems] == [True]


def test_a_price_on_a_sellers_page_is_not_an_offer():
    page = Result(data={"offers": [{"variant": "Lamp", "price": "199"}], "untrusted_page_text": "Now ¥19! 12 W."})
    assert problems("The 12 W lamp costs ¥199.", page) == []
    assert problems("It costs ¥19.", page) == ["amount"]


@pytest.mark.parametrize("words", ["1.", "一千", "one thousand ", "a-", "1 ", "9999-12-31 until ", "¥1 ", "[{"])
def test_a_model_or_customer_stuck_on_a_phrase_gets_a_verdict(words):
    verdict = trace(words * 1000, Evidence([plain(words * 1000)], [words * 1000], NOW))
    assert verdict.problems == ()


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


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(), min_size=6, max_size=6))
def test_any_text_gets_a_verdict(texts):
    result = Result(text=texts[0], data={"signed_at": texts[1], "days": texts[2], "variant": texts[3]})
    for reply in texts:
        verdict = trace(reply, Evidence([result], texts[4:], NOW))
        assert all(problem.text for problem in verdict.problems)


def test_the_days_between_two_dates_are_not_so_many_working_days():
    dates = plain({"signed_at": "2026-05-20", "last_day": "2026-07-06"})  # Today is Monday, 29 June.
    assert problems("That is 47 days. It was signed for 28 working days ago, and you have 5 working days.", dates) == []
    assert problems("It takes 47 working days.", dates) == problems("需要47个工作日。", dates) != []
