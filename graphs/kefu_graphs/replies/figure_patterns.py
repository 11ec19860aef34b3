"""The regular expressions that find links, dates, times, ids and numbers in a text.

They go by shape alone, never by what the sentence says. Every repeat that can fail is bounded, so a search takes
linear time.
"""

import re

from kefu_tools.mentions.days import month_pattern
from kefu_tools.mentions.units import CURRENCIES, PROSE_UNITS

_FLAGS = re.IGNORECASE | re.ASCII
_WORD_START = r"(?<![a-z\d])"


def _any_of(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


# Links and e-mail addresses.
_SUBDOMAINS = r"(?:[a-z\d-]{1,63}\.){1,5}"
_PATH_CHARACTER = r"[^\s\"'<>()\[\]`*|\u2010-\u206f\u3000-\u9fff]"  # No quote, bracket, Markdown or Chinese.
_FULL_URL = rf"(?:[a-z]{{2,10}}://|www\.)(?:{_PATH_CHARACTER}+|\S+)"
_EMAIL = rf"[\w.+-]{{1,64}}@{_SUBDOMAINS}[a-z]{{2,24}}"
_ANY_ENDING_WITH_PATH = rf"(?-i:[a-z]{{2,24}})/{_PATH_CHARACTER}+"
# The endings that are also words count only in lower case, so that "Done.Shop now" holds no link.
_COMMON_ENDING = r"(?:com|cn|net|org|info|xyz|example|(?-i:io|co|top|shop|app|vip))\b"
_BARE_DOMAIN = _SUBDOMAINS + _any_of(_ANY_ENDING_WITH_PATH, _COMMON_ENDING)

# It has one group, so `LINK.split` gives text and links in turn.
LINK = re.compile(rf"((?<![a-z\d.+_-]){_any_of(_FULL_URL, _EMAIL, _BARE_DOMAIN)})", _FLAGS)

# Dates. May is a month only with its capital.
_MONTH = _any_of(*(month_pattern(month) for month in range(1, 13) if month != 5), "(?-i:May)") + "(?![a-z])"
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_OPTIONAL_YEAR = r"(?:,? (?:19|20)\d\d\b)?"
_DATE = _WORD_START + _any_of(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?(?![\d-])",  # 2026-06-22
    r"\d\d?[-/.]\d\d?[-/.]\d{4}\b",  # 22/06/2026
    r"(?:\d{4} ?年 ?)?\d\d? ?月 ?\d\d?(?: ?[日号])?",  # 2026年6月22日
    rf"{_DAY}(?: of)? {_MONTH}{_OPTIONAL_YEAR}",  # 22nd of June 2026
    rf"{_MONTH} {_DAY}(?!:\d){_OPTIONAL_YEAR}",  # June 22, 2026
)

# Times of day.
_HOUR_AND_MINUTE = r"(?:T|(?<!\d))(?P<hour>[0-2]?\d)[:点](?P<minute>[0-5]\d)(?!\d)"
_SECONDS_AND_ZONE = r"(?::\d\d[\d.]{0,7}(?:Z|[+-][\d:]{5})?)"
_AM_OR_PM = r"(?: ?(?P<am_or_pm>[ap])\.?m\b)"
_TIME = f"{_HOUR_AND_MINUTE}{_SECONDS_AND_ZONE}?{_AM_OR_PM}?"

# Ids that are all digits, and so would otherwise be read as numbers.
_DIGIT_ID_SHAPES = _any_of(
    r"\+\d{1,3}(?:[ -]?\(?\d{2,8}\)?){2,5}",  # +86 138 0013 8000
    r"\(?\d{2,4}\)?(?:[ .-]\d{3,4}){2,3}",  # (400) 820-1234
    r"0\d{2,3}[ -]\d{7,8}",  # 021-62345678
    r"\d{3}-\d{3}[1-9]",  # 555-0142, but not the range 500-1000
    r"(?:(?<=#)|(?<=order )|(?<=订单))\d{3,40}",  # #1042
)
_DIGIT_ID = rf"{_WORD_START}{_DIGIT_ID_SHAPES}(?![a-z\d]|\.\d)"

# Numbers, with the currency sign before them or the unit after them.
_UNIT_NAMES = "|".join(re.escape(name).replace(r"\ ", "[ -]") for name in sorted(PROSE_UNITS, key=len, reverse=True))
_CURRENCY_SIGNS = "|".join(
    re.escape(name) for name, unit in PROSE_UNITS.items() if unit.dimension in CURRENCIES and len(name) <= 3
)
_BEFORE_NUMBER = _any_of(
    rf"(?<![a-z])(?P<sign>{_CURRENCY_SIGNS}) ?",  # ¥30, USD 30
    _WORD_START,
    r"(?<=\bx)",  # x2
    r"(?<=\dx)",  # 30x40
)
_DIGITS = _any_of(
    r"\d{1,3}(?:\.\d{3}){1,5},\d\d\b",  # 1.999,00
    r"\d{1,9},\d\d(?= ?[€£$¥])",  # 19,99 €
    r"\d{1,40}(?:\.\d{1,40})?",  # 19.99
)
_AFTER_NUMBER = _any_of(
    rf"[ -]?(?P<unit>{_UNIT_NAMES})s?(?:(?<![a-z])|(?![a-z]))",  # A unit in Latin letters must end its word.
    r"(?P<tenths> ?折)",  # 8折 is eight tenths of the price.
    r"(?![a-z]{0,8}\d(?<!x\d))",  # No unit, unless this is the start of a code such as 1Z999.
)
_NUMBER = f"{_BEFORE_NUMBER}(?P<value>{_DIGITS}){_AFTER_NUMBER}"

# Letters with a digit early on, such as SF1234567890 or RF-77.
_CODE = rf"{_WORD_START}(?=[a-z_-]{{0,12}}\d)[a-z\d]+(?:[_-][a-z\d]+)*"

# The first that matches wins.
FIGURE = re.compile(
    f"(?P<date>{_DATE})|(?P<time>{_TIME})|(?P<id>{_DIGIT_ID})|(?P<number>{_NUMBER})|(?P<code>{_CODE})", _FLAGS
)

_REST_OF_GERMAN_DATE = (
    r"(?<=\b\d\d\.) (?:Januar|Februar|März|April|Mai|Ju[nl]i|August|Oktober|(?:Septem|Novem|Dezem)ber)\b"
)
SENTENCE_END = re.compile(
    _any_of(
        # Not after a list's "1.", nor inside "e.g. this", "No. 5" or "22. Juni".
        rf"(?<=[.!?])(?<!\b\d\.)(?!{_REST_OF_GERMAN_DATE})\s(?![a-z\d])",
        r"(?<=[。！？])",
        r"\n",
    )
)
