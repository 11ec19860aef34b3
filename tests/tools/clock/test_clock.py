from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kefu_tools.clock.tools import clock_tools
from tests.conftest import NOW
from tests.tool_calls import run_tool

TOOLS = clock_tools()


def test_the_time_is_the_callers_clock_in_their_language():
    english, chinese = run_tool(TOOLS, "get_current_time"), run_tool(TOOLS, "get_current_time", "zh")
    assert "Monday, 29 June 2026 at 14:30" in english.text
    assert "2026年6月29日 14:30，星期一" in chinese.text
    assert english.data["time"] == "2026-06-29 14:30"
    assert english.sources[0].at == NOW


@pytest.mark.parametrize(
    ("written", "offset", "day", "weekday"),
    [
        (None, 0, "2026-06-29", "Monday"),
        ("", -10, "2026-06-19", "Friday"),
        ("today", 1, "2026-06-30", "Tuesday"),
        ("今天", "-1", "2026-06-28", "Sunday"),
        ("明天", 1, "2026-07-01", "Wednesday"),
        ("ten days ago", 0, "2026-06-19", "Friday"),
        ("2025-11-26", -10, "2025-11-16", "Sunday"),
        ("2025-11-26T09:00:00+08:00", 0, "2025-11-26", "Wednesday"),
        (20240228, 1, "2024-02-29", "Thursday"),
        ("3 days after 1 October", 0, "2026-10-04", "Sunday"),
        ("十月一日", 0, "2026-10-01", "Thursday"),
    ],
)
def test_a_date_may_be_written_in_the_usual_ways(written, offset, day, weekday):
    result = run_tool(TOOLS, "date_info", date=written, offset_days=offset)
    assert (result.data["date"], result.data["weekday"]) == (day, weekday)
    assert weekday in result.text


@pytest.mark.parametrize(
    ("written", "offset", "cause"),
    [
        ("soon", 0, "can't read"),
        ("2026-02-30", 0, "can't read"),
        ("01/02/2026", 0, "more than one"),
        ("today", 10**12, "outside the calendar"),
    ],
)
def test_a_date_that_is_unclear_is_never_guessed(written, offset, cause):
    result = run_tool(TOOLS, "date_info", date=written, offset_days=offset)
    assert result.outcome == "invalid"
    assert cause in result.text


@given(st.integers(-40_000, 40_000))
def test_any_offset_agrees_with_the_calendar(offset):
    day = NOW.date() + timedelta(days=offset)
    data = run_tool(TOOLS, "date_info", offset_days=offset).data
    assert (data["date"], data["weekday"], data["days_from_today"]) == (str(day), f"{day:%A}", offset)
