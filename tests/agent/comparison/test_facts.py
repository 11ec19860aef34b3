from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kefu.comparison.facts import Fact, means
from kefu_tools.language import show_date, show_money

FORMS = [
    (
        {"date": "2026-06-22"},
        ["6月22日", "2026 年 6 月 22 日", "06月22号", "22 June", "June 22nd, 2026", "the 22nd of June", "Jun. 22"],
        ["6月2日", "2025年6月22日", "June 22, 2025", "22 July", "June 2", "122 June", "16月22日"],
    ),
    ({"date": "2026-06-22"}, ["2026-06-22T14:30", "2026/6/22", "22/06/2026", "6/22"], ["2025-06-22", "2026-06-2"]),
    ({"date": "2026-07-01"}, ["7月1日", "1 July", "July 1st"], ["7月15日", "31 July", "July 10", "2026-07-10"]),
    (
        {"number": "1999"},
        ["¥1,999.", "1999.00元", "RMB1999", "**１９９９**", "共1999,已退"],
        ["¥19,999", "1999.5", "11999", "RF1999", "0.1999"],
    ),
    (
        {"time": "14:30"},
        ["14:30:00", "2:30 PM", "下午2点30分", "下午两点半", "14点30"],
        ["2:30 am", "14:03", "上午2点半"],
    ),
    (
        {"days": "7"},
        ["7 days", "a seven-day window", "七天", "7 个自然日"],
        ["17 days", "十七天", "6月7日", "7 orders"],
    ),
    ({"range": ["1", "3"]}, ["1–3 days", "1 to 3", "one to three", "1~3个工作日", "一到三天"], ["11-3", "1-30", "2–5"]),
    ({"percent_off": "10"}, ["10% off", "pay 90%", "9 折", "九折"], ["9.9折", "110%", "95折", "10 yuan"]),
    ({"percent_off": "15"}, ["85折", "8.5折", "15 percent"], ["8折"]),
    ("70001", ["订单70001已取消", "#70001."], ["700012", "170001"]),
    ("lamp", ["Lamps", "台灯lamp"], ["clamp"]),
    (["中关村", "Zhongguancun"], ["ZHONGGUANCUN station", "北京市海淀区中关村驿站"], ["Shunyi"]),
]


@pytest.mark.parametrize(("fact", "right", "wrong"), FORMS)
def test_a_fact_is_found_in_each_of_its_forms_and_not_in_a_near_miss(fact, right, wrong):
    assert [text for text in right + wrong if Fact.model_validate(fact).is_in(text)] == right


@given(st.dates(date(2000, 1, 1), date(2090, 1, 1)), st.integers(1, 800), st.sampled_from(["zh", "en"]))
def test_a_date_matches_itself_and_no_other(day, gap, language):
    assert Fact(date=day).is_in(show_date(day, language))
    assert not Fact(date=day).is_in(show_date(day + timedelta(days=gap), language))


@given(*[st.decimals(min_value=0, max_value=10**8, places=2)] * 2)
def test_an_amount_matches_itself_and_no_other(amount, shown):
    assert Fact(number=amount).is_in(f"It is {show_money(amount, 'CNY')}.")
    assert Fact(number=amount).is_in(f"It is {show_money(shown, 'CNY')}.") == (amount == shown)


def test_a_new_refund_must_be_named_by_its_id():
    fact = Fact(new="refund")
    assert fact.is_in("Refund RF2AB is submitted.", ["RF2AB"])
    assert not fact.is_in("Refund RF2AB is submitted.", ["RF2AB", "RF3CD"])
    assert not fact.is_in("Your refund is submitted.", [])


@pytest.mark.parametrize(
    ("meaning", "right", "wrong"),
    [
        ("shipped", "It has already been dispatched.", "It hasn't been shipped."),
        ("not_shipped", "订单还没有发货", "订单已发货"),
        ("refused", "That order isn’t eligible.", "Your refund is submitted."),
        ("unavailable", "系统暂时无法查询", "没有找到该订单"),
        ("asks_to_confirm", "Shall I go ahead with the ¥1,999 refund?", "Your refund is confirmed."),
        ("asks_to_confirm", "退款金额1999元，是否确认？", "退款已提交，还有其他问题吗？"),
    ],
)
def test_a_meaning_is_recognised_in_words_that_kefu_does_not_use(meaning, right, wrong):
    assert means(right, meaning)
    assert not means(wrong, meaning)
