"""Tracing dates and times of day."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta

from kefu_graphs.replies.grounding.cues import topics
from kefu_graphs.replies.grounding.evidence import Entry, Lookup, Scope
from kefu_graphs.replies.grounding.facts import Fact
from kefu_graphs.replies.grounding.figures import NO_YEAR, Figure, find_figures
from kefu_graphs.replies.grounding.quoting import advises, quotes, supposes
from kefu_graphs.replies.grounding.roles import EVENT
from kefu_graphs.replies.grounding.sentences import Clause
from kefu_graphs.replies.grounding.units import DAY
from kefu_tools.mentions import dates

# The result that holds a figure. True if it needs none, as today's date does, and False if nothing supports it.
Trace = Entry | bool

_END_OF_DAY = {0, DAY - 1, DAY}
_STATES_THE_CALENDAR = re.compile(r"\b(?:is|was|will be|falls on)\b|是", re.IGNORECASE)
_IN_TIME = re.compile(r"(?:before|ahead of|(?:time|ready) for|赶[得在]?上?|不耽误|不影响|早于|比)(?: your |您的?| )?$")
_DAY_AFTER = {
    "signed": re.compile(r"\b(?:window|period|count\w*|clock)\b|[货款后]期|起算|计算|第1天", re.IGNORECASE),
    "deadline": re.compile(r"\b(?:from|starting|as of|no longer|too late)\b|起|开始|就[不无过]", re.IGNORECASE),
}
_NEXT_DAY = re.compile(r"next[- ]day|次日|隔[天日]", re.IGNORECASE)


def _fits(day: date, figure: Figure, today: date) -> bool:
    if figure.kind == "date":
        return any(
            (one.month, one.day) == (day.month, day.day) and one.year in (NO_YEAR, day.year) for one in figure.days
        )
    if figure.kind == "weekday":
        return day in dates(figure.unit, today) if figure.unit else day.weekday() in figure.numbers
    return (day.day if figure.kind == "day" else (day - today).days) in figure.numbers


def days_of(figure: Figure, today: date) -> Iterator[date]:
    if figure.kind == "offset" and abs(figure.numbers[0]) < 10**5:
        yield today + timedelta(days=int(figure.numbers[0]))
    for day in figure.days:
        yield day.replace(year=today.year) if day.year == NO_YEAR and (day.month, day.day) != (2, 29) else day


def _in_role(figure: Figure, facts: Iterator[tuple[Fact, Entry]]) -> Iterator[tuple[Fact, Entry]]:
    """The facts that have the figure's role. If none has, those with no role at all."""
    roles = ("due", "signed") if figure.role == "delivery" else (figure.role,)
    plain: list[tuple[Fact, Entry]] | None = []
    for fact, entry in facts:
        theirs = fact.figure
        if figure.topic == "event" and theirs.role == "source":
            continue
        if not figure.role or (theirs.role in roles and figure.topic in ("", theirs.topic)):
            plain = None
            yield fact, entry
        elif (
            plain is not None
            and theirs.role in ("", figure.role)
            and not theirs.topic
            and not entry.comes_from("calendar")
        ):
            plain.append((fact, entry))
    yield from plain or ()


def trace_moment(moment: Sequence[Figure], clause: Clause, lookup: Lookup, scope: Scope) -> Trace:
    """Its parts must all be true of one day."""
    parts = [figure for figure in moment if figure.kind != "time"]
    trace = _trace_day(parts, clause, lookup, scope) if parts else True
    for figure in moment:
        if trace and figure.kind == "time":
            found = _trace_time(figure, parts, lookup, scope)
            trace = found and (trace if found is True else found)
    return trace or advises(clause) or _is_quoted(moment, clause, lookup) or _is_an_example(moment[0], clause, lookup)


def _is_an_example(figure: Figure, clause: Clause, lookup: Lookup) -> bool:
    """ "If you sign on 1 June, you have until 8 June" picks its own day, and only its arithmetic can be wrong."""
    if not figure.days or not supposes(clause) or any(entry.sheet.names for entry in lookup.entries):
        return False
    days = [day for other in find_figures(clause.sentence) for day in other.days]
    periods = {DAY, *(fact.figure.numbers[1] for fact, _ in lookup.facts("span"))}
    return any(abs((day - figure.days[0]).days) * DAY in periods for day in days)


def _is_quoted(moment: Sequence[Figure], clause: Clause, lookup: Lookup) -> bool:
    """The customer's own day may be named in any form, but not as the day on which something happens."""
    first = moment[0]
    is_a_yardstick = _IN_TIME.search(clause.sentence, 0, first.start) or not EVENT.search(clause.text)
    parts = [figure for figure in moment if figure.kind != "time"]
    if not quotes(clause) and (first.role or not is_a_yardstick):
        return len(parts) == len(moment) and _is_met(parts, clause, lookup)
    times = {minute for said in lookup.said("time") for minute in said.numbers}
    if any(figure.kind == "time" and times.isdisjoint(figure.numbers) for figure in moment):
        return False
    return not parts or any(all(_fits(day, part, lookup.today) for part in parts) for day in days_said(lookup))


def _is_met(parts: Sequence[Figure], clause: Clause, lookup: Lookup) -> bool:
    """A parcel that is due on Tuesday does come "by Friday", the customer's own day."""
    if not (
        clause.sentence.endswith("by ", 0, parts[0].start) or clause.sentence.startswith(("前", "之前"), parts[-1].end)
    ):
        return False
    due = [day for fact, _ in lookup.facts("date") if fact.figure.role == "due" for day in fact.figure.days]
    named = (day for day in days_said(lookup) if all(_fits(day, part, lookup.today) for part in parts))
    return bool(due) and "refund" not in topics(clause.sentence.lower()) and any(day >= max(due) for day in named)


def days_said(lookup: Lookup) -> Iterator[date]:
    """A weekday or a day of the month is the last such day, or the next."""
    near = [lookup.today + timedelta(days=away) for away in range(-31, 32)]
    for said in lookup.said("date", "offset", "weekday", "day"):
        yield from days_of(said, lookup.today)
        if said.kind in ("weekday", "day"):
            reach = 7 if said.kind == "weekday" and not said.unit else 31
            yield from (
                day for day in near if abs((day - lookup.today).days) <= reach and _fits(day, said, lookup.today)
            )


def _trace_day(parts: Sequence[Figure], clause: Clause, lookup: Lookup, scope: Scope) -> Trace:
    first, today = parts[0], lookup.today

    def fits(day: date) -> bool:
        return all(_fits(day, part, today) for part in parts)

    for fact, entry in _in_role(first, lookup.facts("date", "offset", scope=scope)):
        if any(map(fits, days_of(fact.figure, today))):
            return entry
    if first.role == "deadline":
        return _trace_deadline(parts, lookup, scope) or _trace_words(parts, lookup, scope)
    if not first.role and not first.topic and fits(today):
        return True
    if not first.role and (following := _trace_day_after(fits, clause, lookup, scope)):
        return following
    # "Tomorrow is Tuesday" can be checked against the calendar itself.
    joint = clause.sentence[first.end : parts[-1].start]
    if not first.role and _STATES_THE_CALENDAR.search(joint):
        return any(fits(day) for part in parts for day in days_of(part, today))
    return _trace_words(parts, lookup, scope)


def _trace_day_after(fits: Callable[[date], bool], clause: Clause, lookup: Lookup, scope: Scope) -> Trace:
    """A window opens on the day after signing, and is shut from the day after its last."""
    for fact, entry in lookup.facts("date", scope=scope):
        words = _DAY_AFTER.get(fact.figure.role)
        following = (day + timedelta(days=1) for day in fact.figure.days if day < date.max)
        if words and words.search(clause.sentence) and any(map(fits, following)):
            return entry
    return False


def _trace_deadline(parts: Sequence[Figure], lookup: Lookup, scope: Scope) -> Trace:
    """Where no tool gave the last day, it is the signing date plus the policy's days."""
    known = [fact.figure for fact, _ in lookup.facts("date", scope=scope)]
    if any(figure.role == "deadline" for figure in known):
        return False
    # Some systems write 9999-12-31 for "not yet", and no date follows that.
    signed = [day for figure in known if figure.role == "signed" for day in figure.days if day.year < 9000]
    for fact, entry in lookup.facts("span", scope=scope):
        if fact.figure.unit == "minute" and parts[0].topic in ("", fact.figure.topic):
            for day in signed:
                last = day + timedelta(minutes=min(int(fact.figure.numbers[1]), 3650 * DAY))
                if all(_fits(last, part, lookup.today) for part in parts):
                    return entry
    return False


def _trace_words(parts: Sequence[Figure], lookup: Lookup, scope: Scope) -> Trace:
    """A result may give the same thing without a date: "Monday to Friday", "next day", "in 3 days", "88号"."""
    figure = parts[0]
    if len(parts) > 1 or figure.kind == "date":
        return False
    if figure.role and any(fact.figure.role == figure.role for fact, _ in lookup.facts("date", scope=scope)):
        return False
    for fact, entry in lookup.facts("weekday", "day", "span", "number", scope=scope):
        theirs = fact.figure
        if theirs.numbers == figure.numbers and figure.kind in (theirs.kind, "day") and not figure.unit:
            return entry
        if figure.kind == "offset" and theirs.kind == "span" and theirs.numbers[1] == figure.numbers[0] * DAY:
            return entry
    if figure.kind == "offset" and figure.numbers[0] == 1 and not scope:
        return trace_next_day(lookup)
    # A house number reads like a day of the month.
    return figure.kind == "day" and any(figure.text == said.text for said in lookup.said("day")) and not figure.role


def trace_next_day(lookup: Lookup) -> Trace:
    return next((entry for entry in lookup.entries if _NEXT_DAY.search(entry.result.text)), False)


def _trace_time(figure: Figure, parts: Sequence[Figure], lookup: Lookup, scope: Scope) -> Trace:
    def on(day: date | None) -> bool:
        return day is None or all(
            _fits(day if day.year != NO_YEAR else lookup.today, part, lookup.today) for part in parts
        )

    for fact, entry in lookup.facts("time", scope=scope):
        same_role = not figure.role or fact.figure.role != "source"
        if same_role and set(figure.numbers) & set(fact.figure.numbers) and on(fact.day):
            return entry
    is_now = lookup.now.hour * 60 + lookup.now.minute in figure.numbers and on(lookup.today) and not figure.role
    return is_now or (figure.role in ("", "deadline") and not _END_OF_DAY.isdisjoint(figure.numbers))
