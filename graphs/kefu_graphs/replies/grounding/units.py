"""The names of units, in both languages, each with the unit that it is compared in and its size in that unit."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal

DAY = 24 * 60


def _table(*rows: tuple[str, int, str]) -> dict[str, tuple[str, int]]:
    return {name: (unit, size) for unit, size, names in rows for name in names.split(",")}


SPANS = _table(
    ("workday", DAY, "working day,working days,business day,business days,workday,workdays,个工作日,工作日"),
    ("workday", DAY, "working-day,business-day"),
    ("minute", DAY, "day,days,天,日内,日之内,日无理由,个自然日,自然日"),
    ("minute", 7 * DAY, "week,weeks,周,个星期,星期,个礼拜"),
    ("minute", 60, "hour,hours,hr,hrs,h,小时,个小时"),
    ("minute", 1, "minute,minutes,min,mins,分钟"),
    ("month", 1, "month,months,个月"),
    ("month", 12, "year,years,年"),
)
MEASURES = _table(
    ("g", 1, "g,gram,grams,克"),
    ("g", 1000, "kg,kilo,kilos,kilogram,kilograms,公斤,千克"),
    ("g", 500, "斤"),
    ("gb", 1, "gb"),
    ("gb", 1024, "tb"),
    ("mm", 1, "mm,毫米"),
    ("mm", 10, "cm,厘米"),
    ("mm", 1000, "m,metre,metres,meter,meters,米"),
    ("inch", 1, "inch,inches,英寸,寸"),
    ("degree", 1, "°c,°,degree,degrees,度,摄氏度"),
    ("fahrenheit", 1, "°f,华氏度"),
    ("lb", 1, "lb,lbs,磅"),
    ("w", 1, "w,watts,瓦"),
    ("mah", 1, "mah,毫安时,毫安"),
)
CONVERSIONS: dict[tuple[str, str], Callable[[Decimal], Decimal]] = {
    ("degree", "fahrenheit"): lambda degrees: degrees * 9 / 5 + 32,
    ("g", "lb"): lambda grams: grams / Decimal("453.59237"),
}
CURRENCIES = {
    name: currency
    for currency, names in {
        # The sign is the yen's too.
        "CNY": "¥,cny,rmb,yuan,元,元人民币,块,块钱,人民币,jpy,yen,日元",
        "USD": "$,us$,usd,dollar,dollars,美元,美金,hkd,cad,aud,sgd,港元,港币",
        "EUR": "€,eur,euro,euros,欧元",
        "GBP": "£,gbp,pounds,英镑",
    }.items()
    for name in names.split(",")
}


def any_of(names: Iterable[str]) -> str:
    """A pattern for the longest name that fits. 块 alone also counts pieces, so it has a rule of its own."""
    ordered = sorted(set(names) - {"块"}, key=lambda name: (-len(name), name))
    return "|".join(
        re.escape(name) + ("(?![a-z\\d])" if name[-1].isascii() and name[-1].isalpha() else "") for name in ordered
    )
