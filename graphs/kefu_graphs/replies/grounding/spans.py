"""Tracing lengths of time."""

import re
from decimal import Decimal

from kefu_graphs.replies.grounding.evidence import Lookup, Scope
from kefu_graphs.replies.grounding.figures import Figure
from kefu_graphs.replies.grounding.quoting import advises, quotes
from kefu_graphs.replies.grounding.roles import CALENDAR
from kefu_graphs.replies.grounding.sentences import Clause
from kefu_graphs.replies.grounding.times import Trace, days_of, days_said, trace_next_day
from kefu_graphs.replies.grounding.units import DAY

_COUNTS_DAYS = re.compile(
    r"\b(?:left|leaves|remain\w*|more|another|since|past|been|ago|late|overdue|missed|away|now)\b|[还剩距]|已"
    r"|超[过出]?了|[超逾过]期|过去|至今|再[过等有]",
    re.IGNORECASE,
)
_BETWEEN = re.compile(
    r"days? (?:later|earlier|early|ahead|before|after (?:you )?(?:order|plac|purchas)|to spare)|\btook\b|[用早晚]了"
    r"|历时|提前|早 ?\d",
    re.IGNORECASE,
)
_AT_BEST = re.compile(
    r"as (?:little|few|soon|fast|quick\w*|early) as|at (?:least|best|the (?:earl|soon)iest)|最[快早少短]|至少|快[则的]"
)
_SINCE_SIGNING = re.compile(r"since (?:it was )?(?:deliver|sign)|签收已?经?有? ?\d", re.IGNORECASE)


def trace_span(figure: Figure, clause: Clause, lookup: Lookup, scope: Scope) -> Trace:
    """ "Within 3 working days" follows from "1–3 working days". "1 working day" and "7 working days" do not."""
    at_best = bool(_AT_BEST.search(clause.text))
    matches = []
    for fact, entry in lookup.facts("span", scope=scope):
        if _covers(fact.figure, figure, at_best):
            if figure.topic in ("", fact.figure.topic):
                return entry
            matches.append((fact.figure.topic, entry))
    if matches and not any(topic for topic, _ in matches):
        return matches[0][1]
    return (
        _trace_distance(figure, clause, lookup, scope)
        or _trace_window(figure, lookup, scope)
        or _trace_hours(figure, clause, lookup, scope)
        or advises(clause)
        or (
            figure.text.startswith("1")
            and set(figure.numbers) == {Decimal(DAY)}
            and figure.topic != "payout"
            and trace_next_day(lookup)
        )
        or (any(_covers(said, figure) for said in lookup.said("span")) and quotes(clause))
    )


def _covers(theirs: Figure, ours: Figure, at_best: bool = False) -> bool:
    same_unit = ours.unit == theirs.unit or (ours.unit, theirs.unit) == ("minute", "workday")
    ends = theirs.numbers if at_best else theirs.numbers[1:]
    return same_unit and ours.numbers in (theirs.numbers, *((end, end) for end in ends))


def _trace_window(figure: Figure, lookup: Lookup, scope: Scope) -> Trace:
    """The length of a return window, from the signing date and the last day."""
    dated = [(fact.figure, entry) for fact, entry in lookup.facts("date", scope=scope) if fact.figure.days]
    signed = {known.days[0] for known, _ in dated if known.role == "signed"}
    for known, entry in dated:
        is_its_end = known.role == "deadline" and figure.unit == "minute" and figure.topic in ("", known.topic)
        if is_its_end and any(set(figure.numbers) == {Decimal((known.days[0] - day).days * DAY)} for day in signed):
            return entry
    return False


def _trace_hours(figure: Figure, clause: Clause, lookup: Lookup, scope: Scope) -> Trace:
    """The hours between two scans, or since one. Never whole days, since "within 24 hours" is so often made up."""
    if figure.unit != "minute" or not int(figure.numbers[0]) % DAY or figure.numbers[0] != figure.numbers[1]:
        return False
    times = [
        (fact.day.toordinal() * DAY + fact.figure.numbers[0], entry)
        for fact, entry in lookup.facts("time", scope=scope)
        if fact.day and fact.figure.role != "source"
    ]
    now = lookup.today.toordinal() * DAY + lookup.now.hour * 60 + lookup.now.minute
    ends = [now] if _COUNTS_DAYS.search(clause.text) else [time for time, _ in times]
    apart = ((end - time, entry) for time, entry in times for end in ends if end - time >= 60)
    return next((entry for minutes, entry in apart if abs(minutes - figure.numbers[0]) < 60), False)


def _trace_distance(figure: Figure, clause: Clause, lookup: Lookup, scope: Scope) -> Trace:
    """Days counted between today and a date on record, with or without today itself."""
    low, high = figure.numbers
    if figure.unit != "minute" or low != high:
        return False
    counts = bool(_COUNTS_DAYS.search(clause.text))
    between = _BETWEEN.search(clause.text) or (
        (counts or "before" in clause.text) and any(one.kind in CALENDAR for one in clause.figures)
    )
    days = list(days_said(lookup))
    rest_of_today = DAY - lookup.now.hour * 60 - lookup.now.minute
    since_signing = bool(_SINCE_SIGNING.search(clause.text))
    for fact, entry in lookup.facts("date", scope=scope):
        if fact.figure.role == "source" or (since_signing and fact.figure.role != "signed"):
            continue
        for day in days_of(fact.figure, lookup.today):
            away = (day - lookup.today).days
            if between and any(abs((day - other).days) == low / DAY for other in days):
                return entry
            days.append(day)
            is_its_window = fact.figure.role == "deadline" and away > 0 and figure.topic == fact.figure.topic != ""
            if (counts or is_its_window) and low / DAY in (
                abs(away),
                away + 1 if fact.figure.role == "deadline" else None,
            ):
                return entry
            if counts and fact.figure.role == "deadline" and abs(away * DAY + rest_of_today - low) < 60:
                return entry
            if fact.figure.role == "due" and low / DAY == away and not figure.topic:
                return entry
    return False
