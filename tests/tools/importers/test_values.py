from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kefu_tools.importers.values import AmbiguousError, Number, parse_count, parse_id, parse_moment, parse_money

SHANGHAI = ZoneInfo("Asia/Shanghai")
amounts = st.decimals(min_value=0, max_value=10**9, places=2)
moments = st.datetimes(datetime(2000, 1, 1), datetime(2060, 1, 1))  # noqa: DTZ001


@given(
    amounts,
    st.sampled_from([("", "."), (",", "."), (".", ","), ("\xa0", ","), ("'", "."), ("", ",")]),
    st.sampled_from(["{}", "¥{}", "￥ {}", "{}元", "{} €", "US${}", "CNY {}", "¥{}元"]),
)
def test_an_amount_with_cents_reads_the_same_however_it_is_spelt(amount, marks, signed):
    digits = f"{amount:,.2f}".translate({ord(","): marks[0], ord("."): marks[1]})
    assert parse_money(signed.format(digits)) == amount


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("１９９９．５０", "1999.50"),
        ("1.9995E+03", "1999.50"),
        ("7.000E+01", "70"),
        ("59.899999999999999", "59.90"),
        ("1,23,456.00", "123456"),
    ],
)
def test_amounts_as_spreadsheets_and_input_methods_leave_them(text, amount):
    assert parse_money(text) == Decimal(amount)


@pytest.mark.parametrize(
    "text", ["-5", "(5.00)", "5-", "inf", "about 5", "1.2万", "5k", "1,2,3", "5%", "¥5 USD", "1E+40"]
)
def test_what_is_not_an_amount_paid_is_refused(text):
    with pytest.raises(ValueError, match=r"negative|amount"):
        parse_money(text)


def test_three_digits_after_a_mark_need_the_file_to_say_which_mark_it_is():
    with pytest.raises(AmbiguousError):
        parse_money("1.250")
    assert parse_money("1.250", ",") == 1250
    assert parse_money("1.250", ".") == parse_money(Number("1.250")) == Decimal("1.25")


@given(
    moments,
    st.sampled_from(
        [
            ("%Y-%m-%d %H:%M:%S", None),
            ("%Y/%m/%d %H:%M:%S", None),
            ("%Y年%m月%d日 %H时%M分%S秒", None),
            ("%Y%m%d%H%M%S", None),
            ("%d %b %Y %H:%M:%S", None),
            ("%a, %d %b %Y %H:%M:%S GMT+8", None),
            ("%B %d, %Y at %I:%M:%S %p", None),
            ("%Y-%m-%dT%H:%M:%S.000+0800", None),
            ("%d.%m.%Y %H:%M:%S", "dmy"),
            ("%m/%d/%y %I:%M:%S %p", "mdy"),
        ]
    ),
)
def test_a_time_reads_the_same_however_it_is_spelt(moment, spelling):
    moment = moment.replace(microsecond=0, tzinfo=SHANGHAI)
    assert parse_moment(moment.strftime(spelling[0]), SHANGHAI, spelling[1]) == moment


@pytest.mark.parametrize(
    "text",
    [
        "2026/6/22 下午2:30",
        "2026-06-22T06:30:00Z",
        "46195.6041666667",
        "1782109800",
        "22/06/2026 14:30",
        "6/22/26 14:30",
    ],
)
def test_times_as_other_systems_write_them(text):
    assert parse_moment(text, SHANGHAI) == datetime(2026, 6, 22, 14, 30, tzinfo=SHANGHAI)


@pytest.mark.parametrize(
    "text", ["01/02/2026", "22/06/26", "2026-02-30 10:00:00", "2026-06-22 14:30 CST", "6月22日", "14:30", "1970-01-01"]
)
def test_a_date_that_is_ambiguous_or_impossible_is_refused(text):
    with pytest.raises(ValueError, match=r"first|date|zone|years"):
        parse_moment(text, SHANGHAI)


@given(st.text("0123456789.,:/- +Eeapm年月¥", max_size=22))
def test_no_text_makes_a_parser_fail_in_another_way(text):
    for parser in (parse_money, parse_count, parse_id, lambda cell: parse_moment(cell, SHANGHAI)):
        try:
            assert parser(text) is not None
        except ValueError as error:
            assert str(error).startswith(("is ", "has ", "may "))


@pytest.mark.parametrize(
    "text", ["'100012", "100012.0", "100,012", "100 012", "100,012.00", "１０００１２", "1.00012E+05"]
)
def test_an_id_that_kept_its_digits_is_recovered(text):
    assert parse_id(text) == "100012"


@pytest.mark.parametrize("text", ["3.81205E+18", "3,81205E+18", "1E+05", "10.000"])
def test_an_id_that_a_spreadsheet_changed_is_refused(text):
    with pytest.raises(ValueError, match="keep this column as text"):
        parse_id(text)
