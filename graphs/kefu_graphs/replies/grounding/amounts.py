"""Tracing ids, links, money, rates, measures and bare numbers."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations

from kefu_graphs.replies.grounding.evidence import Entry, Lookup, Scope, in_scope
from kefu_graphs.replies.grounding.figures import NO_YEAR, Figure, Kind
from kefu_graphs.replies.grounding.quoting import gives_a_sample, promises, quotes, supposes
from kefu_graphs.replies.grounding.sentences import Clause, read
from kefu_graphs.replies.grounding.times import Trace
from kefu_graphs.replies.grounding.units import CONVERSIONS

_QUANTITIES: tuple[Kind, ...] = ("money", "number", "measure", "rate", "span", "id", "day")
_PI = Decimal("3.14159265358979")
# A count this small is usually the reply's own: "two options", "all three".
_SMALL = 10
_ENDING = re.compile(r"(?:end(?:s|ing) (?:in|with)|尾号为?|\.\.\.|\*) ?$")
_ROUGHLY = re.compile(r"(?:about|around|roughly|approximately|nearly|[约≈~]|大概|将近)[为是 ]*$", re.IGNORECASE)
_STATED = re.compile(r"(?:=|等于|equals|comes to|库存|仅剩|还剩)[为有是: ]*\0|\0 (?:units? )?(?:left|in stock)")
_DIFFERENCE = re.compile(
    r"\b(?:more|less|fewer|left|cheaper|dearer|lighter|heavier|over|under|above|below|sav\w+|extra"
    r"|difference|spare|short|exceeds?|remain\w*|by|comes to|minus|too|additional|gap)\b"
    r"|[加贵便省差多少超低高轻重剩抵]|减[去掉后]|到手",
    re.IGNORECASE,
)
_SUM = re.compile(r"\b(?:total\w*|together|combined|in all|sum)\b|合计|总[共计额]|[1一]共|共计?|加起来", re.IGNORECASE)
_OPERATOR = re.compile("[π×÷*/+]")
_REFUND = re.compile("refund|退", re.IGNORECASE)


def trace_link(figure: Figure, lookup: Lookup) -> Trace:
    found = (
        entry
        for fact, entry in lookup.facts("link")
        if figure.unit in (fact.figure.unit, fact.figure.unit.partition("/")[0])
    )
    return next(found, False) or any(said.unit == figure.unit for said in lookup.said("link"))


def trace_id(figure: Figure, clause: Clause, lookup: Lookup, scope: Scope) -> Trace:
    before = clause.sentence[: figure.start]
    shortened = bool(_ENDING.search(before))

    def same(other: Figure) -> bool:
        if other.kind != "id":
            return bool(figure.unit.isdigit() and Decimal(figure.unit) in other.numbers)
        digits_only = figure.unit.isdigit() and other.unit.lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == figure.unit
        return other.unit == figure.unit or digits_only or (shortened and other.unit.endswith(figure.unit))

    if (order := lookup.order_of(figure)) and not in_scope(order, scope):
        return False
    found = (entry for fact, entry in lookup.facts("id", "number", "money") if same(fact.figure))
    said = lookup.said("id", "number", "money")
    return next(found, False) or any(map(same, said)) or gives_a_sample(before)


def trace_quantity(figure: Figure, clause: Clause, stated: Sequence[Figure], lookup: Lookup, scope: Scope) -> Trace:
    """`stated` are all the figures of the reply."""
    before, is_bare = clause.sentence[: figure.start], figure.kind == "number" and not figure.role
    if is_bare and _needs_no_source(figure, clause, lookup):
        return True
    rough = bool(_ROUGHLY.search(before))
    if entry := _on_record(figure, clause, lookup, scope, rough):
        return entry
    if any(_same(figure, said, rough) for said in lookup.said(*_QUANTITIES)):
        is_harmless = figure.kind == "measure" and not scope
        if is_harmless or quotes(clause) or _is_worked_on(figure, lookup):
            return True
    if is_bare and _ENDING.search(before):
        return trace_id(Figure("id", unit=figure.text, start=figure.start), clause, lookup, scope)
    if is_bare and (entry := _in_a_date(figure, before, lookup, scope)):
        return entry
    # A step of the working, such as the 25 in 25π.
    is_a_step = is_bare and _OPERATOR.search(clause.sentence, max(0, figure.start - 2), figure.end + 2)
    if is_a_step and any(map(_operands, lookup.entries)):
        return True
    if figure.kind == "rate":
        return _is_a_percentage_apart(figure, clause, lookup)
    return _follows(figure, clause, stated, lookup)


def _is_a_percentage_apart(figure: Figure, clause: Clause, lookup: Lookup) -> bool:
    """ "5% over your budget" compares a variant's figure with the customer's limit."""
    if figure.unit or not lookup.with_variants or not _DIFFERENCE.search(clause.text):
        return False
    return any(
        _rounds_to(abs(fact.figure.numbers[0] / limit.numbers[0] - 1) * 100, figure.numbers[0], rough=True)
        for limit in lookup.said("money", "measure")
        for fact, _ in lookup.facts(limit.kind)
        if limit.numbers[0] and fact.figure.unit == limit.unit
    )


def _in_a_date(figure: Figure, before: str, lookup: Lookup, scope: Scope) -> Entry | None:
    """Parts of a date that read like a number: a year by itself, 6.22, the end of "June 23–29"."""
    for fact, entry in lookup.facts("date", scope=scope):
        for day in fact.figure.days:
            spellings = {f"{day.month}.{day.day}", f"{day.month}.{day:%d}", str(day.year)} - {str(NO_YEAR)}
            if figure.text in spellings or (before.endswith(("-", "–")) and figure.text == str(day.day)):
                return entry
    return None


def _on_record(figure: Figure, clause: Clause, lookup: Lookup, scope: Scope, rough: bool) -> Entry | None:
    is_a_refund = figure.role == "price" and _REFUND.search(clause.text)
    has_its_currency = False
    for fact, entry in lookup.facts(*_QUANTITIES, scope=scope):
        theirs = fact.figure
        has_its_currency |= theirs.kind == figure.kind == "money" and theirs.numbers == figure.numbers
        if not _same(figure, theirs, rough) or (has_its_currency and theirs.kind == "number"):
            continue
        # What an order gives back is not a limit or a fee from a help article.
        if is_a_refund and entry.comes_from("knowledge") and any(other.sheet.names for other in lookup.entries):
            continue
        if figure.kind != "money" or not entry.comes_from("calculation") or _sound(entry, clause, lookup):
            return entry
    return None


def _needs_no_source(figure: Figure, clause: Clause, lookup: Lookup) -> bool:
    value = figure.numbers[0]
    marked = f"{clause.sentence[: figure.start]}\0{clause.sentence[figure.end :]}"
    is_count = value <= _SMALL and value == int(value) and not _STATED.search(marked)
    return is_count or value == lookup.today.year or (value > 3 and _rounds_to(_PI, value, rough=False))


def _rounds_to(exact: Decimal, shown: Decimal, rough: bool) -> bool:
    if exact == shown:
        return True
    has_decimals = shown != shown.to_integral_value()
    return (
        (has_decimals or rough)
        and abs(exact - shown) < 1
        and exact.adjusted() < 15
        and len(str(shown)) < 14
        and exact.quantize(shown, ROUND_HALF_UP) == shown
    )


def _same(ours: Figure, theirs: Figure, rough: bool) -> bool:
    value = ours.numbers[0]
    if theirs.kind == "id" and not theirs.numbers:
        return ours.kind == "number" and not ours.role and theirs.unit == ours.text
    if ours.kind == "rate":
        return _same_rate(ours, theirs)
    if ours.kind == "number" and not ours.role:
        return any(_rounds_to(Decimal(written), value, rough) for written in _as_written(theirs))
    if theirs.kind in ("number", "id"):
        written = Decimal(_as_written(ours)[0])
        return theirs.role != "count" and _rounds_to(theirs.numbers[0], written, rough)
    if ours.kind != "measure":
        return (
            theirs.kind == "money"
            and (ours.kind != "money" or theirs.unit in ("", ours.unit))
            and _rounds_to(theirs.numbers[0], value, rough)
        )
    return theirs.kind == "measure" and _same_measure(ours, theirs, rough)


def _same_measure(ours: Figure, theirs: Figure, rough: bool) -> bool:
    """A figure that is converted, or said to be rough, is rounded to the digits that it shows."""
    shown, exact = Decimal(_as_written(ours)[0]), theirs.numbers[0]
    if convert := CONVERSIONS.get((theirs.unit, ours.unit)):
        return _rounds_to(convert(exact), shown, rough=True)
    if ours.unit != theirs.unit:
        return False
    value = ours.numbers[0]
    return value == exact or (rough and value > 0 and _rounds_to(exact * shown / value, shown, rough))


def _as_written(figure: Figure) -> Sequence[str | Decimal]:
    return re.findall(r"\d+(?:\.\d+)?", figure.text) or figure.numbers


def _same_rate(ours: Figure, theirs: Figure) -> bool:
    rate = ours.numbers[0]
    readings = {rate, 100 - rate} if "paid" in (ours.unit, theirs.unit) else {rate}
    if theirs.kind == "rate":
        return theirs.numbers[0] == rate if ours.unit == theirs.unit else theirs.numbers[0] in readings
    return theirs.role == "field" and bool({theirs.numbers[0], theirs.numbers[0] * 100} & readings)


def _operands(entry: Entry) -> list[Decimal]:
    expressions = (source.ref.replace("*", " × ") for source in entry.result.sources if source.kind == "calculation")
    figures = (figure for text in expressions for sentence in read(text) for figure in sentence.figures)
    return [Decimal(number) for figure in figures for number in _as_written(figure)]


def _sound(entry: Entry, clause: Clause, lookup: Lookup) -> bool:
    """A calculator repeats whatever it is given, so a sum is money only if what went into it is on record."""
    earlier = lookup.entries[lookup.entries.index(entry) + 1 :]
    known = [
        fact.figure
        for other in earlier
        if not other.comes_from("calculation") or _sound(other, clause, lookup)
        for fact in other.facts()
    ]
    if not promises(clause) or not _REFUND.search(clause.sentence):
        known += lookup.said(*_QUANTITIES)
    values = {Decimal(number) for figure in known if figure.kind in _QUANTITIES for number in _as_written(figure)}
    values |= {
        share
        for figure in known
        if figure.kind == "rate"
        for rate in figure.numbers
        for share in (rate, rate / 100, 1 - rate / 100)
    }
    return all(
        value in values or value == 100 or (value <= _SMALL and value == int(value)) for value in _operands(entry)
    )


def _is_worked_on(figure: Figure, lookup: Lookup) -> bool:
    return (
        any(Decimal(_as_written(figure)[0]) in _operands(entry) for entry in lookup.entries) and figure.kind != "money"
    )


def _follows(figure: Figure, clause: Clause, stated: Sequence[Figure], lookup: Lookup) -> bool:
    """A difference, a total or a discounted price that the reply works out correctly from figures on record."""
    value = figure.numbers[0]
    known = [fact.figure for fact, _ in lookup.facts(figure.kind, "rate")]
    alike = {other.numbers[0] for other in known if other.kind == figure.kind and other.unit in ("", figure.unit)}
    if _DIFFERENCE.search(clause.text):
        limits = {said.numbers[0] for said in lookup.said(figure.kind, "number")}
        if any(abs(one - other) == value for one in alike for other in alike | limits):
            return True
    shown = [
        other.numbers[0] for other in stated if other.kind in (figure.kind, "number") and other.numbers[0] in alike
    ]
    totals = (sum(alike), sum(set(shown)), *map(sum, combinations(shown, 2)))
    if _SUM.search(clause.text) and value in totals:
        return True
    rates = [other.numbers[0] / 100 for other in known if other.kind == "rate" and other.unit == "paid"]
    shares = [share for rate in rates for share in (rate, 1 - rate)]
    if supposes(clause):
        # A worked example picks its own price, and only its arithmetic can be wrong.
        shown = [other.numbers[0] for other in stated if other.kind == "money"]
        if any(value * share in shown for share in shares):
            return True
    prices = alike.union(shown) if any(other.kind == "rate" for other in stated) else shown
    return any(_rounds_to(price * share, value, rough=True) for price in prices for share in shares)
