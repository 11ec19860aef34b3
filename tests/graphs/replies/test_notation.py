"""Figures in Spanish, Portuguese, French, German and Japanese replies: true ones pass, and false ones do not."""

from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kefu_graphs.replies.evidence import Evidence
from kefu_graphs.replies.tracing import trace
from kefu_tools.contract.results import Result
from kefu_tools.language import TRANSLATED, show_date, show_money
from tests.conftest import NOW

languages = st.sampled_from(("en", *TRANSLATED))


def passes(reply, on_record):
    return not trace(reply, Evidence([Result(text=on_record)], [], NOW)).problems


@settings(max_examples=60, derandomize=True)
@given(
    st.decimals(min_value=13, max_value=10**8, places=2) | st.integers(13, 10**8).map(Decimal),
    st.sampled_from(["CNY", "USD", "EUR", "GBP", "JPY", "BRL", "CHF"]),
    languages,
    languages,
)
def test_an_amount_passes_in_any_language_and_no_other_amount_does(amount, currency, ours, theirs):
    on_record = show_money(amount, currency, theirs)
    assert passes(f"Total: {show_money(amount, currency, ours)}.", on_record)
    assert not passes(f"Total: {show_money(amount + 1000, currency, ours)}.", on_record)
    assert not passes(f"Total: {show_money(amount + Decimal('0.01'), currency, ours)}.", on_record)


@settings(max_examples=60, derandomize=True)
@given(st.dates(date(2024, 1, 1), date(2025, 11, 30)), languages, languages)
def test_a_date_passes_in_any_language_and_no_other_date_does(day, ours, theirs):
    assert passes(show_date(day, ours), show_date(day, theirs))
    assert not passes(show_date(day + timedelta(days=31), ours), show_date(day, theirs))


@pytest.mark.parametrize(
    ("on_record", "true", "false"),
    [
        ("€1,999", "1.999,00 €", "1.999,50 €"),
        ("€999", "999 €", "1 999 €"),
        ("€1,999", "1 999 euros", "1,99 euros"),
        ("€99", "99,00 Euro", "12,99 Euro"),
        ("€19.50", "EUR 19,5", "EUR 19,05"),
        ("€1,999 and €1,000", "2.999 €", "3.999 €"),
        ("1,299.90 BRL", "R$ 1.299,90", "R$ 299,90"),
        ("12,345,678 MXN", "12.345.678 pesos", "12.345.679 pesos"),
        ("¥1,999", "1,999人民元", "1,999ドル"),
        ("12,000 JPY", "1万2,000円", "1万2,500円"),
        ("15.6 inches", "15,6 Zoll", "16,5 Zoll"),
        ("1.42 kg", "1,42 kg", "1,24 kg"),
        ("2026-07-01", "le 1er juillet", "le 1er août"),
        ("2026-07-28", "el 28 de julio de 2026", "el 28 de agosto de 2026"),
        ("2026-07-28", "em 28 de Julho", "em 28 de Agosto"),
        ("2026-03-28", "am 28. März", "am 28. Mai"),
        ("14:30", "à 14 h 30", "à 14 h 40"),
        ("14:30", "às 14h30", "às 15h30"),
        ("14:30", "um 14.30 Uhr", "um 14.03 Uhr"),
        ("14:05", "14時5分", "14時50分"),
        ("9:00-18:00", "de 9 h à 18 h", "de 9 h à 19 h"),
        ("9:00-18:00", "das 9h às 18h", "das 8h às 18h"),
        ("24 to 48 hours", "sous 24 à 48 h", "sous 24 à 72 h"),
        ("7 days", "7 días", "10 días"),
        ("3-5 working days", "in 3 bis 5 Werktagen", "in 2 Werktagen"),
        ("3-5 working days", "3～5営業日", "2営業日"),
        ("12 months", "1 ano", "2 anos"),
    ],
)
def test_a_true_figure_passes_and_a_near_miss_does_not(on_record, true, false):
    assert passes(true, on_record)
    assert not passes(false, on_record)


@pytest.mark.parametrize(
    ("on_record", "reply"),
    [
        ("Order 70001: ¥30", "订单70001,30元"),
        ("Call 400 820 123", "400.820.123"),
        ("2 for ¥199", "数量2 199元"),
        ("Mars bar ×24", "24 Mars bars"),
    ],
)
def test_what_only_looks_like_such_a_figure_is_left_alone(on_record, reply):
    assert passes(reply, on_record)
