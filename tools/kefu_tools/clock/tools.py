"""The time and the calendar, in the shop's time zone."""

import re
from datetime import date as Date
from datetime import timedelta
from typing import Annotated

from pydantic import Field

from kefu_tools.contract.declare import Copied, ShopTool, shop_tool
from kefu_tools.contract.results import Caller, Result, Source
from kefu_tools.language import say, show_date, show_time, show_weekday
from kefu_tools.mentions import dates, day_offsets

Day = Annotated[Annotated[str, Field(max_length=100)] | None, Copied("date")]


def _readings(written: str, today: Date) -> list[Date]:
    if written.lower() in ("", "now", "none", "null", "现在"):
        return [today]
    written = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", written)
    starts = dates(written, today)
    if not (offsets := day_offsets(written)):
        return starts
    return [start + timedelta(days=offset) for start in starts or [today] for offset in offsets]


def _describe(caller: Caller, start: Date, offset: int) -> Result:
    day, today, language = start + timedelta(days=offset), caller.now.date(), caller.language
    origin = say(language, "clock.today") if start == today else show_date(start, language)
    key = "before" if offset < 0 else "after" if offset else "is_today" if day == today else "same"
    text = say(
        language,
        f"clock.{key}",
        days=say(language, "clock.day" if abs(offset) == 1 else "clock.days", count=abs(offset)),
        origin=origin,
        date=show_date(day, language),
        weekday=show_weekday(day, language),
    )
    data = {"date": day.isoformat(), "weekday": show_weekday(day, language), "days_from_today": (day - today).days}
    if offset:
        data |= {"from": start.isoformat(), "offset_days": offset}
    return Result(data=data, text=text, sources=(Source(kind="calendar", ref=day.isoformat(), at=caller.now),))


def clock_tools() -> list[ShopTool]:
    @shop_tool()
    def get_current_time(caller: Caller) -> Result:
        """The time and date now."""
        now, language = caller.now, caller.language
        assert now.tzinfo
        weekday, zone = show_weekday(now.date(), language), str(now.tzinfo)
        return Result(
            data={"time": f"{now:%Y-%m-%d %H:%M}", "weekday": weekday, "zone": zone},
            text=say(language, "clock.now", time=show_time(now, now.tzinfo, language), weekday=weekday, zone=zone),
            sources=(Source(kind="clock", ref=zone, at=now),),
        )

    @shop_tool()
    def date_info(caller: Caller, date: Day = None, offset_days: int = 0) -> Result:
        """The date and weekday offset_days after a date (default today)."""
        try:
            found = _readings(date or "", caller.now.date())
            if len(found) == 1:
                return _describe(caller, found[0], offset_days)
            problem = "ambiguous" if found else "unreadable"
        except OverflowError:
            problem = "out_of_range"
        return Result(outcome="invalid", text=say(caller.language, f"clock.{problem}"))

    return [get_current_time, date_info]
