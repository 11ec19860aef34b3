"""The calculator."""

from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Annotated

from pydantic import Field

from kefu_tools.arithmetic.calculator import Calculation, CalculationError, evaluate
from kefu_tools.contract.declare import Copied, ShopTool, shop_tool
from kefu_tools.contract.results import Caller, Result, Source
from kefu_tools.language import say
from kefu_tools.mentions.numerals import plain
from kefu_tools.mentions.sums import in_symbols

Expression = Annotated[str, Field(min_length=1, max_length=500), Copied("expression")]


def _rounded(value: Decimal, places: int) -> Decimal:
    """To so many decimals, or more for a value so small that it would lose its digits."""
    exponent = min(-places, value.adjusted() - places)
    return value.quantize(Decimal(f"1e{exponent}"), context=Context(prec=100, rounding=ROUND_HALF_UP))


def _calculate(expression: str) -> Calculation:
    try:
        return evaluate(expression)
    except CalculationError as error:
        if error.problem != "unreadable":
            raise
        return evaluate(in_symbols(expression))


def _describe(caller: Caller, done: Calculation) -> Result:
    result, rounded = plain(done.value if done.exact else _rounded(done.value, 10)), plain(_rounded(done.value, 2))
    data = {"expression": done.expression, "result": result}
    if rounded != result:
        data["rounded"] = rounded
    key = "exact" if rounded == result else "exact_and_rounded" if done.exact else "rounded"
    source = Source(kind="calculation", ref=done.expression, at=caller.now)
    return Result(data=data, text=say(caller.language, f"arithmetic.{key}", **data), sources=(source,))


def arithmetic_tools() -> list[ShopTool]:
    @shop_tool()
    def calculate(caller: Caller, expression: Expression) -> Result:
        """Work out arithmetic with + - * / ^ % π √."""
        try:
            return _describe(caller, _calculate(expression))
        except CalculationError as error:
            return Result(outcome="invalid", text=say(caller.language, f"arithmetic.{error.problem}"))

    return [calculate]
