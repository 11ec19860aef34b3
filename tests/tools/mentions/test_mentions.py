from datetime import date, timedelta

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from kefu_tools.arithmetic.calculator import CalculationError, evaluate
from kefu_tools.mentions import dates, day_offsets, expressions, numbers

MONDAY = date(2026, 6, 29)
ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


def in_chinese(n):
    for size, unit in [(10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")]:
        if n >= size:
            high, low = divmod(n, size)
            return in_chinese(high) + unit + ("零" if 0 < low < size // 10 else "") + (in_chinese(low) if low else "")
    return "零一二三四五六七八九"[n]


def in_english(n):
    for size, unit in [(10**6, "million"), (1000, "thousand"), (100, "hundred")]:
        if n >= size:
            high, low = divmod(n, size)
            return f"{in_english(high)} {unit}" + (f" {'and ' * (low < 100)}{in_english(low)}" if low else "")
    small = [*ONES.split(), "eighteen", "nineteen"]
    return small[n] if n < 20 else TENS.split()[n // 10 - 2] + (f"-{small[n % 10]}" if n % 10 else "")


@given(st.integers(0, 999_999_999))
def test_any_whole_number_reads_the_same_however_it_is_written(n):
    for written in (f"共{in_chinese(n)}元", f"about {in_english(n)} yuan", f"¥{n:,}."):
        assert numbers(written) == [str(n)], written


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("预算六千五，最多一万二", "6500 12000"),
        ("1万5，1.5万，6千，6k，2万3千", "15000 6000 23000"),
        ("一点五公斤，三点一四，一点二万", "1.5 3.14 12000"),
        ("两三天，五六千", "2 3 5000 6000"),
        ("二零二六年", "2026"),
        ("壹仟玖佰元", "1900"),
        ("１５和２７", "15 27"),
        ("10，200", "10 200"),
        ("10x5x3", "10 5 3"),
        ("百分之十五", "15"),
        ("下午两点三十分", "2 30"),
        ("one point five, a thousand, six grand, two and a half, 1.2 million", "1.5 1000 6000 2.5 1200000"),
        ("between one hundred and two hundred", "100 200"),
        ("between five thousand and six thousand", "5000 6000"),
        ("帮我算一下，万一周三一起到，千万别便宜一点", ""),
        ("someone often phones about SF1234567890 and the S10", ""),
    ],
)
def test_numbers(text, expected):
    assert numbers(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What's 15+27?", "15+27"),
        ("帮我算一下十五加二十七等于几", "15+27"),
        ("25 × 4 ÷ 2 是多少", "25*4/2"),
        ("二十五乘以四再除以二", "25*4/2"),
        ("twenty-five times four divided by two", "25*4/2"),
        ("Multiply 25 by 4 and divide the result by 2.", "25*4/2"),
        ("3 plus 4, then times 5", "(3+4)*5"),
        ("3加4的和乘以5", "(3+4)*5"),
        ("（3＋4）×5＝？", "(3+4)*5"),
        ("the sum of 1,200, 30 and 4", "1200+30+4"),
        ("18和24加起来是多少", "18+24"),
        ("subtract 5 from 12", "12-5"),
        ("199元加上59元", "199+59"),
        ("15 percent of 200", "15%*200"),
        ("200的百分之十五", "200*15%"),
        ("90的三分之一", "90*(1/3)"),
        ("1999元打八折是多少", "1999*0.8"),
        ("原价 200，打八五折再减 20", "200*0.85-20"),
        ("20% off ¥1,999", "1999*(1-20%)"),
        ("¥500 with a 10% discount", "500*(1-10%)"),
        ("3 lamps at ¥199 each", "3*199"),
        ("买3个每个199元", "3*199"),
        ("25乘以4，除以2", "25*4/2"),
        ("100美元按7.2的汇率是多少", "100*7.2"),
        ("convert $100 at a rate of 7.2", "100*7.2"),
        ("it came 3 days ago at 14:30", ""),
        ("2的10次方", "2^10"),
        ("7² + 1", "7^2+1"),
        ("the square root of 81", "√81"),
        ("a 10x5x3 box", "10*5*3"),
        ("10 cm by 5 cm by 3 cm", "10*5*3"),
        ("长10厘米、宽5厘米、高3厘米的长方体体积", "10*5*3"),
        ("箱子的长宽高分别是 8、6、2，体积多大", "8*6*2"),
        ("Volume of a crate 4 m long, 3 m wide and 2 m high?", "4*3*2"),
        ("半径为五的圆面积是多少", "π*5^2"),
        ("area of a circle with a radius of 2.5", "π*2.5^2"),
        ("the circumference of a table 80 cm across", "2*π*(80/2)"),
        ("底6高4的三角形的面积", "6*4/2"),
        ("1+2 和 3*4 (也就是 6*2)", "1+2 3*4 6*2"),
        ("Order 88231 of 2026-06-22, SKU AIR-3, 16GB/512GB, 1-3 working days, call 138-1234-5678", ""),
        ("I ordered 2 of them, that was 3 days ago", ""),
        ("88231 的扫地机坏了，我要退款", ""),
    ],
)
def test_expressions(text, expected):
    assert expressions(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("十天前是星期几", [-10]),
        ("今天往前推 10 天", [-10]),
        ("两个星期以后", [14]),
        ("三周前", [-21]),
        ("再过三天", [3]),
        ("大后天和前天", [3, -2]),
        ("What weekday was it ten days ago?", [-10]),
        ("in two weeks", [14]),
        ("a week and 2 days from today", [9]),
        ("a fortnight ago", [-14]),
        ("the day before yesterday", [-2]),
        ("今天星期几", [0]),
        ("6月29日前发货", []),
        ("returns take 7 days", []),
    ],
)
def test_day_offsets(text, expected):
    assert day_offsets(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("二零二五年十一月二十六日", "2025-11-26"),
        ("十月一号和明年1月1日", "2026-10-01 2027-01-01"),
        ("下个月5号", "2026-07-05"),
        ("上周五、这周日、下星期三", "2026-06-26 2026-07-05 2026-07-08"),
        ("the 4th of July, or Dec. 25, 2027", "2026-07-04 2027-12-25"),
        ("last Monday and next Friday", "2026-06-22 2026-07-03"),
        ("01/02/2026", "2026-01-02 2026-02-01"),
        ("25/12/2026", "2026-12-25"),
        ("2026-02-30, ORD20240601, tomorrow", ""),
    ],
)
def test_dates(text, expected):
    assert [day.isoformat() for day in dates(text, MONDAY)] == expected.split()


@given(st.dates(date(2020, 1, 1), date(2040, 1, 1)), st.integers(-92, 92))
def test_a_near_date_with_no_year_may_lie_across_the_new_year(today, offset):
    day = today + timedelta(offset)
    assert dates(f"{day.day} {day:%B}", today) == dates(f"{day.month}月{day.day}日", today) == [day]


@given(st.dates(date(1900, 1, 1), date(2200, 1, 1)))
def test_any_date_reads_the_same_however_it_is_written(day):
    chinese = f"{day.year}年{in_chinese(day.month)}月{in_chinese(day.day)}日"
    for written in (f"{day}", f"{day:%Y/%m/%d}", f"{day:%d %B %Y}", f"{day:%b %d, %Y}", chinese):
        assert dates(written, MONDAY) == [day], written


PIECES = [
    *"零一两五十百千万亿点半负的折加乘再天前月日周()%^*-/.,1209 πk²",
    "one ",
    "hundred ",
    "point ",
    "a ",
    "million ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=60))
@example("九" * 2000)
@example("1万" * 1000)
@example("9" * 4400 + "天前")
def test_no_message_breaks_the_readers(text):
    assert all(float(number) >= 0 for number in numbers(text))
    assert all(isinstance(offset, int) for offset in day_offsets(text))
    assert all(isinstance(day, date) for day in dates(text, MONDAY))
    for expression in expressions(text):
        try:
            assert evaluate(expression).value.is_finite()
        except CalculationError as error:
            assert error.problem
