"""Money, dates and lists as a customer reads them."""

from datetime import date, datetime, tzinfo
from decimal import Decimal

from kefu_tools.language.codes import Language
from kefu_tools.language.phrases import say


def show_money(amount: Decimal, currency: str, language: Language = "en") -> str:
    """¥1,999, $54.50 or 1,200 JPY in English, and 1.999,50 € in German."""
    formats = say.entry(language, "language")
    digits = f"{amount:,.0f}" if amount == amount.to_integral_value() else f"{amount:,.2f}"
    digits = digits.translate({ord(","): formats["thousands"], ord("."): formats["decimal"]})
    pattern: str = formats["money"].get(currency, formats["money"]["other"])
    return pattern.format(digits=digits, currency=currency)


def show_date(day: date, language: Language) -> str:
    month_name = say.entry(language, "language.months")[day.month - 1]
    day_number = say(language, "language.first_day") if day.day == 1 else day.day
    return say(language, "language.date", year=day.year, month=month_name, day=day_number)


def show_time(moment: datetime, zone: tzinfo, language: Language) -> str:
    local = moment.astimezone(zone)
    return say(language, "language.time", date=show_date(local.date(), language), clock=f"{local:%H:%M}")


def show_weekday(day: date, language: Language) -> str:
    return str(say.entry(language, "language.weekdays")[day.weekday()])


def show_list(parts: list[str], language: Language) -> str:
    return say(language, "language.comma").join(parts)


def join_sentences(parts: list[str], language: Language) -> str:
    """An English sentence keeps the space after it, even among Chinese or Japanese ones."""
    usual_space, text = say(language, "language.space"), ""
    for part in filter(None, parts):
        if text.endswith((".", "!", "?")):
            text += usual_space or " "
        elif text:
            text += usual_space
        text += part
    return text
