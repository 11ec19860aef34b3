"""The calculator."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Annotated

from pydantic import Field

from kefu_tools.arithmetic.calculator import Calculation, CalculationError, evaluate
from kefu_tools.contract.declare import Copied, ShopTool, shop_tool
from kefu_tools.contract.results import Caller, Result, Source
from kefu_tools.language import say
from kefu_tools.mentions import numbers
from kefu_tools.mentions.numerals import plain
from kefu_tools.mentions.sums import in_symbols
from kefu_tools.store.store import Store

Expression = Annotated[str, Field(min_length=1, max_length=500), Copied("expression")]
_SHORTEST_ID, _ORDERS_CHECKED = 4, 50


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


def order_number_in(store: Store, caller: Caller, expression: str) -> str | None:
    """A number in the sum that is the id of one of the customer's orders, and not an amount on any of them."""
    figures = [figure for figure in numbers(expression) if len(figure) >= _SHORTEST_ID]
    orders = store.orders(caller.customer, _ORDERS_CHECKED) if figures else []
    amounts = {plain(order.total) for order in orders}
    amounts |= {plain(item.unit_price) for order in orders for item in order.items}
    ids = {order.id.lstrip("#") for order in orders}
    return next((figure for figure in figures if figure in ids - amounts), None)


def arithmetic_tools(find_order_number: Callable[[Caller, str], str | None]) -> list[ShopTool]:
    @shop_tool()
    def calculate(caller: Caller, expression: Expression) -> Result:
        """Work out arithmetic with + - * / ^ % π √."""
        if number := find_order_number(caller, expression):
            return Result(outcome="invalid", text=say(caller.language, "arithmetic.order_number", id=number))
        try:
            return _describe(caller, _calculate(expression))
        except CalculationError as error:
            return Result(outcome="invalid", text=say(caller.language, f"arithmetic.{error.problem}"))

    return [calculate]
