"""The subject of sums."""

from kefu_tools.arithmetic.tools import arithmetic_tools
from kefu_tools.contract.intents import Intent
from kefu_tools.mentions import expressions
from kefu_tools.subject import Subject

ARITHMETIC = Subject(
    name="arithmetic",
    tools=lambda services: arithmetic_tools(),
    intents=[Intent(name="sum", tool="calculate", shown_by=expressions)],
)
