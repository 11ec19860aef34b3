"""The subject of the time and the calendar."""

from kefu_tools.clock.tools import clock_tools
from kefu_tools.contract.intents import Intent
from kefu_tools.subject import Subject

CLOCK = Subject(
    name="clock",
    tools=lambda services: clock_tools(),
    intents=[Intent(name="time", tool="get_current_time"), Intent(name="date", tool="date_info")],
)
