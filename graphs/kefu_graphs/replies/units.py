"""Units that a figure may be converted between. One that is not listed is compared by its number alone."""

from decimal import Decimal

DAY = 24 * 60
_ROWS = (
    ("¥", 1, "¥,cny,rmb,yuan,元,块钱,人民币,jpy,yen,日元,円"),
    ("$", 1, "$,usd,dollar,美元,美金,hkd,cad,aud,sgd,港元,港币"),
    ("€", 1, "€,eur,euro,欧元"),
    ("£", 1, "£,gbp,pound,英镑"),
    ("%", 1, "%,percent,per cent"),
    ("minute", 1, "minute,min,分钟"),
    ("minute", 60, "hour,hr,h,小时,个小时"),
    ("minute", DAY, "day,working day,business day,calendar day,more day,天,工作日,个工作日,自然日,个自然日,日内"),
    ("minute", 7 * DAY, "week,周,个星期"),
    ("month", 1, "month,个月"),
    ("month", 12, "year,年"),
    ("°c", 1, "°c,摄氏度"),
    ("g", 1, "g,gram,克"),
    ("g", "453.59237", "lb,磅"),
    ("g", 500, "斤"),
    ("g", 1000, "kg,kilo,kilogram,公斤,千克"),
    ("gb", 1, "gb"),
    ("gb", 1024, "tb"),
    ("mm", 1, "mm,毫米"),
    ("mm", 10, "cm,厘米"),
    ("mm", "25.4", "inch,inche,英寸"),
    ("mm", 1000, "m,metre,meter,米"),
)
# Each name, without its plural s, has the unit that it is compared in and its size in that unit.
UNITS = {name: (unit, Decimal(size)) for unit, size, names in _ROWS for name in names.split(",")}
CURRENCIES = frozenset("¥$€£")
