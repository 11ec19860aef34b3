"""The table of units, by which 三斤, 1500 g and 1.5 kg are one weight.

Two kinds of text are read with it. A product's spec is a bare value, where `1T` is a terabyte and `3 pounds` a weight.
Prose is a reply or a result, where `pounds` is money and short names such as `t` are too often something else.
A number in a unit that is not listed is compared by the number alone.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

MINUTES_IN_A_DAY = 24 * 60

# The dimensions that code asks about by name. Each currency sign is a dimension of its own, since none is converted.
CURRENCIES = frozenset("¥$€£")
PERCENT = "%"
DURATION = "duration"
MONTHS = "months"
TEMPERATURE = "temperature"


class Unit(NamedTuple):
    """What a unit measures, and its size in that dimension's base unit: a kilogram is `Unit("mass", 1000)`."""

    dimension: str
    size: Decimal


NO_UNIT = Unit("", Decimal(1))


@dataclass(frozen=True)
class _Row:
    """One unit and its names, separated by commas. In prose, any name may also take a plural s."""

    dimension: str
    size: int | str
    everywhere: str = ""
    in_prose: str = ""
    in_specs: str = ""


_TABLE = (
    _Row("¥", 1, in_prose="¥, cny, rmb, yuan, 元, 块钱, 人民币, jpy, yen, 日元, 円"),
    _Row("$", 1, in_prose="$, usd, dollar, 美元, 美金, hkd, cad, aud, sgd, 港元, 港币"),
    _Row("€", 1, in_prose="€, eur, euro, 欧元"),
    _Row("£", 1, in_prose="£, gbp, pound, 英镑"),
    _Row(PERCENT, 1, in_prose="%, percent, per cent"),
    _Row(DURATION, 1, "minute, min, 分钟", in_specs="minutes, mins"),
    _Row(DURATION, 60, "hour, hr, h, 小时, 个小时", in_specs="hours, hrs"),
    _Row(DURATION, MINUTES_IN_A_DAY, in_prose="day, working day, business day, calendar day, more day"),
    _Row(DURATION, MINUTES_IN_A_DAY, in_prose="天, 工作日, 个工作日, 自然日, 个自然日, 日内"),
    _Row(DURATION, 7 * MINUTES_IN_A_DAY, in_prose="week, 周, 个星期"),
    # A month is no fixed number of minutes.
    _Row(MONTHS, 1, in_prose="month, 个月"),
    _Row(MONTHS, 12, in_prose="year, 年"),
    _Row(TEMPERATURE, 1, in_prose="°c, 摄氏度"),
    _Row("mass", 1, "g, gram, 克", in_specs="grams"),
    _Row("mass", "28.349523125", in_specs="oz, ounce, ounces, 盎司"),
    _Row("mass", "453.59237", "lb, 磅", in_specs="lbs, pound, pounds"),
    _Row("mass", 500, "斤"),
    _Row("mass", 1000, "kg, kilo, kilogram, 公斤, 千克", in_specs="kgs, kilos, kilograms"),
    _Row("data", "0.0009765625", in_specs="mb"),
    _Row("data", 1, "gb", in_specs="gig, gigs, gigabyte, gigabytes, 个g"),
    _Row("data", 1024, "tb", in_specs="t, terabyte, terabytes, 个t"),
    _Row("length", 1, "mm, 毫米"),
    _Row("length", 10, "cm, 厘米", in_specs="公分"),
    _Row("length", "25.4", "inch, inches, 英寸", in_specs='", 寸'),
    _Row("length", 1000, "m, metre, meter, 米", in_specs="metres, meters"),
    _Row("area", 1, in_specs="m2, m^2, sqm, 平方米, 平米"),
    _Row("volume", 1, in_specs="ml, 毫升"),
    _Row("volume", 1000, in_specs="l, litre, litres, liter, liters, 升"),
    _Row("charge", 1, in_specs="mah, 毫安时, 毫安"),
    _Row("energy", 1, in_specs="wh, 瓦时"),
    _Row("power", 1, in_specs="w, watt, watts, 瓦"),
    _Row("power", 1000, in_specs="kw, 千瓦"),
    _Row("pressure", 1, in_specs="pa, 帕"),
    _Row("pressure", 1000, in_specs="kpa"),
    _Row("frequency", 1, in_specs="hz, 赫兹"),
    _Row("frequency", 10**9, in_specs="ghz"),
    _Row("sound", 1, in_specs="db, 分贝"),
    # Money and time in Spanish, Portuguese, French, German and Japanese. Names that are English words are left out.
    _Row("¥", 1, in_prose="cn¥, yuanes, yenes, ienes, 人民元"),
    _Row("$", 1, in_prose="us$, r$, brl, mxn, dólar, dólares, reais, pesos, ドル"),
    _Row("€", 1, in_prose="ユーロ"),
    _Row(PERCENT, 1, in_prose="por ciento, por cento, pour cent, prozent, パーセント"),
    _Row(DURATION, 1, in_prose="minuto, minuten, 分間"),
    _Row(DURATION, 60, in_prose="hora, heure, stunde, stunden, 時間"),
    _Row(DURATION, MINUTES_IN_A_DAY, in_prose="día, dias, jour, tage, tagen, 日間, 日以内, 営業日"),
    _Row(DURATION, MINUTES_IN_A_DAY, in_prose="werktage, werktagen, arbeitstage, arbeitstagen"),
    _Row(DURATION, 7 * MINUTES_IN_A_DAY, in_prose="semana, semaine, woche, wochen, 週間"),
    _Row(MONTHS, 1, in_prose="mes, mês, meses, mois, monat, monate, monaten, か月, ヶ月, カ月"),
    _Row(MONTHS, 12, in_prose="año, ano, ans, jahr, jahre, jahren"),
)


def _units_by_name(*, for_specs: bool) -> dict[str, Unit]:
    units = {}
    for row in _TABLE:
        own_names = row.in_specs if for_specs else row.in_prose
        for name in f"{row.everywhere}, {own_names}".split(", "):
            if name:
                units[name] = Unit(row.dimension, Decimal(row.size))
    return units


# By name, in lower case.
PROSE_UNITS = _units_by_name(for_specs=False)
SPEC_UNITS = _units_by_name(for_specs=True)
