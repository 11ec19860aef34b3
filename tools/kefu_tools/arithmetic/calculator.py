"""Decimal arithmetic on a written expression. It is parsed, never run as code."""

import decimal
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from kefu_tools.mentions.numerals import half_width

Problem = Literal["unreadable", "division_by_zero", "undefined", "too_large"]

MAX_DEPTH = 40
_CONTEXT = decimal.Context(
    prec=50, Emax=49, Emin=-99, traps=[decimal.DivisionByZero, decimal.InvalidOperation, decimal.Overflow]
)
_PI = Decimal("3.14159265358979323846264338327950288419716939937510582")
_SYMBOLS = str.maketrans("×✕✖·x÷∕⁄−–[]{}【】", "*****///--()()()", "¥$€£\ufe0f")
_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,4})?|\S")


class CalculationError(ValueError):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


@dataclass(frozen=True)
class Calculation:
    """`expression` is the tidied form. `exact` is false if any step was rounded, as 1÷3 and π are."""

    expression: str
    value: Decimal
    exact: bool


def _is_number(token: str) -> bool:
    return token.isascii() and any(character.isdigit() for character in token)


class _Parser:
    """Recursive descent, one method per level of precedence."""

    def __init__(self, tokens: list[str]) -> None:
        self._tokens = ["", "", *reversed(tokens)]
        self._last = ""
        self._depth = 0

    def whole(self) -> Decimal:
        value = self._sum()
        if self._tokens[-1]:
            raise CalculationError("unreadable")
        return value

    def _take(self, *tokens: str) -> str:
        if self._tokens[-1] not in tokens:
            return ""
        self._last = self._tokens.pop()
        return self._last

    def _sum(self) -> Decimal:
        value = self._product()
        of_percentages = self._last == "%"
        while sign := self._take("+", "-"):
            left = len(self._tokens)
            term = self._product()
            # As on a desk calculator, 200 - 10% takes a tenth of 200 off.
            if self._last == "%" and left - len(self._tokens) == 2 and not of_percentages:
                term *= value
            value = value + term if sign == "+" else value - term
        return value

    def _product(self) -> Decimal:
        value = self._signed()
        while (operator := self._take("*", "/", "%")) or self._tokens[-1] in ("(", "π", "√"):
            factor = self._signed()
            if operator in ("/", "%") and not factor:
                raise CalculationError("division_by_zero")
            value = value / factor if operator == "/" else value % factor if operator == "%" else value * factor
        return value

    def _signed(self) -> Decimal:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise CalculationError("too_large")
        if sign := self._take("+", "-"):
            value = self._signed() if sign == "+" else -self._signed()
        else:
            value = self._power()
        self._depth -= 1
        return value

    def _power(self) -> Decimal:
        root = self._take("√")
        value = self._atom().sqrt() if root else self._atom()
        # Between two numbers, % is the remainder.
        if not _is_number(self._tokens[-2]) and self._take("%"):
            value /= 100
        if self._take("^"):
            value **= self._signed()
        if value.is_infinite():
            raise CalculationError("division_by_zero")
        return value

    def _atom(self) -> Decimal:
        if self._take("π"):
            return +_PI
        if _is_number(self._tokens[-1]):
            return +Decimal(self._take(self._tokens[-1]))
        if self._take("("):
            value = self._sum()
            if self._take(")"):
                return value
        raise CalculationError("unreadable")


def evaluate(expression: str) -> Calculation:
    """Raises `CalculationError`. Results have 50 significant digits and stay below 10^50."""
    text = half_width(expression).lower().replace("math.", "").replace("pi", "π").replace("sqrt", "√")
    tokens = _TOKEN.findall(text.replace("**", "^").translate(_SYMBOLS).rstrip("=? "))
    with decimal.localcontext(_CONTEXT) as context:
        try:
            value = _Parser(tokens).whole()
        except decimal.Overflow:
            raise CalculationError("too_large") from None
        except decimal.DecimalException:
            raise CalculationError("undefined") from None
        tidy = "".join(tokens).replace("*", "×").replace("/", "÷")
        return Calculation(tidy, +value, exact=not context.flags[decimal.Inexact])
