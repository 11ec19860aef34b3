import operator
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kefu_tools.arithmetic.calculator import evaluate
from kefu_tools.arithmetic.tools import arithmetic_tools
from tests.tool_calls import run_tool

TOOLS = arithmetic_tools(find_order_number=lambda caller, expression: None)
OPERATORS = {"+": operator.add, "-": operator.sub, "×": operator.mul, "÷": operator.truediv}


def calculate(expression, language="en"):
    return run_tool(TOOLS, "calculate", language, expression=expression)


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("15+27", "42"),
        ("25×4÷2", "50"),
        ("10 x 5 x 3", "150"),
        ("0.1+0.2", "0.3"),
        ("（１＋２）＊３＝", "9"),
        ("¥1,999 * 0.9", "1799.1"),
        ("1,234,567+1", "1234568"),
        ("2^3^2", "512"),
        ("-2**2", "-4"),
        ("2^-2", "0.25"),
        ("5²+2³", "33"),
        ("3(4+1)", "15"),
        ("sqrt(16)+√9", "7"),
        ("200*15%", "30"),
        ("200-10%", "180"),
        ("50%+10%", "0.6"),
        ("1999*(1-10%)", "1799.1"),
        ("10 % 3", "1"),
        ("1.5e3/3", "500"),
        ("2^100", "1267650600228229401496703205376"),
        ("0*-1", "0"),
        ("1/3*3", "1"),
        ("十五加二十七", "42"),
        ("15% of 200", "30"),
    ],
)
def test_arithmetic_is_decimal_and_follows_precedence(expression, result):
    found = calculate(expression)
    assert found.data["result"] == result
    assert result in found.text


@pytest.mark.parametrize("expression", ["π×5²", "pi * 5**2", "25π", "math.pi*5^2", "3.14159*5*5"])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_long_result_is_also_given_to_two_places(expression, language):
    found = calculate(expression, language)
    assert found.data["rounded"] == "78.54"
    assert "78.54" in found.text


def test_a_small_result_keeps_its_digits():
    assert calculate("1/30000").data["rounded"] == "0.0000333"


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("1/0", "zero"),
        ("0/0", "zero"),
        ("5 % 0", "zero"),
        ("0^-1", "zero"),
        ("√(-1)", "real numbers"),
        ("9^9^9^9", "too large"),
        ("1e9999", "too large"),
        ("(" * 200 + "1" + ")" * 200, "too large"),
        ("-" * 400 + "1", "too large"),
        ("1+", "can't read"),
        ("(1+2", "can't read"),
        ("1 2", "can't read"),
        ("1,5+1", "can't read"),
        ("1.2.3", "can't read"),
        ("abs(3-5)", "can't read"),
        ("__import__('os').getcwd()", "can't read"),
    ],
)
def test_what_cannot_be_worked_out_is_invalid_and_says_why(expression, cause):
    found = calculate(expression)
    assert found.outcome == "invalid"
    assert cause in found.text


def combine(parts):
    (left, a), symbol, (right, b) = parts
    return (left, a) if symbol == "÷" and not b else (f"({left}{symbol}{right})", OPERATORS[symbol](a, b))


AMOUNTS = st.decimals(0, 9999, places=2).map(lambda amount: (f"{amount:,}", Fraction(amount)))
SUMS = st.recursive(AMOUNTS, lambda s: st.tuples(s, st.sampled_from([*OPERATORS]), s).map(combine), max_leaves=6)


@given(SUMS)
def test_any_sum_agrees_with_exact_fractions(case):
    written, expected = case
    done = evaluate(written)
    assert abs(Fraction(done.value) - expected) <= (0 if done.exact else Fraction(1, 10**20))


@given(st.text("0123456789.+-*/^%()π√e²,x ", min_size=1, max_size=25).filter(str.strip))
def test_any_text_gives_a_number_or_a_reason(expression):
    found = calculate(expression)
    assert Decimal(found.data["result"]).is_finite() if found.outcome == "ok" else found.outcome == "invalid"
