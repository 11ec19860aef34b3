"""Whether two spellings are one phone number."""

import re
import unicodedata

_NUMBER = re.compile(r"\+?0*[1-9][0-9]{6,}")
# No country's code starts another's (ITU-T E.164). Those that have neither one digit nor two have three.
_COUNTRY = re.compile(r"[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3}")


def _spellings(number: str) -> set[str]:
    """Its digits as they are and, if it has a country's code, without the code."""
    digits = number.lstrip("+0")
    country = _COUNTRY.match(digits) if number.startswith(("+", "00")) else None
    return {digits, digits[country.end() :].lstrip("0")} if country else {digits}


def same_phone(one: str, other: str) -> bool:
    """Either may be written with its country's code, and the other without. Part of a number never matches."""
    first, second = (re.sub(r"\(0\)|[\s().'-]", "", unicodedata.normalize("NFKC", each)) for each in (one, other))
    if not (_NUMBER.fullmatch(first) and _NUMBER.fullmatch(second)):
        return False
    if all(number.startswith(("+", "00")) for number in (first, second)):
        return first.lstrip("+0") == second.lstrip("+0")
    return not _spellings(first).isdisjoint(_spellings(second))
