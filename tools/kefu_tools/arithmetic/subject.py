"""The subject of sums."""

from functools import partial

from kefu_tools.arithmetic.tools import arithmetic_tools, order_number_in
from kefu_tools.contract.intents import Intent
from kefu_tools.mentions import expressions
from kefu_tools.subject import Subject

ARITHMETIC = Subject(
    name="arithmetic",
    tools=lambda services: arithmetic_tools(partial(order_number_in, services.store)),
    intents=[Intent(name="sum", tool="calculate", shown_by=expressions)],
)
