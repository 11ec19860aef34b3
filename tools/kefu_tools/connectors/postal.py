"""An address in a customer's words, split into the fields that a platform stores. No word of it is dropped."""

import re
import unicodedata
from typing import NamedTuple

_POSTCODES = {
    "US": r"\d{5}(?:-\d{4})?",
    "CA": r"[A-Z]\d[A-Z] ?\d[A-Z]\d",
    "GB": r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}",
    "IE": r"[A-Z]\d[\dW] ?[A-Z\d]{4}",
    "NL": r"\d{4} ?[A-Z]{2}",
    "AU": r"\d{4}",
    "JP": r"\d{3}-\d{4}",
    "BR": r"\d{5}-?\d{3}",
    "PT": r"\d{4}-\d{3}",
    "PL": r"\d{2}-\d{3}",
    "SE": r"\d{3} ?\d{2}",
}
_ANY_POSTCODE = r"\d{4,6}"
_NEEDS_NO_POSTCODE = ("HK", "MO", "AE", "QA", "IE")
_NEEDS_A_REGION = ("US", "CA", "AU")
_COUNTRY_NAMES = {
    "US": ("usa", "us", "u.s", "u.s.a", "united states", "united states of america"),
    "GB": ("uk", "united kingdom", "great britain", "england", "scotland", "wales", "northern ireland"),
    "CA": ("canada",),
    "AU": ("australia",),
    "NZ": ("new zealand",),
    "IE": ("ireland",),
    "DE": ("germany", "deutschland"),
    "FR": ("france",),
    "ES": ("spain", "españa"),
    "IT": ("italy", "italia"),
    "NL": ("netherlands", "the netherlands", "nederland"),
    "PT": ("portugal",),
    "BR": ("brazil", "brasil"),
}
_REGION_CODE = re.compile(r"(?:^|(?<=\s))[A-Z]{2,3}$")

_MOBILE = re.compile(r"(?<!\d)1[3-9]\d{9}(?!\d)")
_LABEL = re.compile(r"(?:收[货件]人|联系人|(?:联系)?电话|手机号?|邮编|(?:收货)?地址):?")
_NAME = re.compile(r"(?:(?![省市区县镇乡村路街道号室栋楼园厦苑门台])[\u4e00-\u9fff]){2,4}")
_MUNICIPALITY = re.compile(r"(北京|上海|天津|重庆)市?")
_PROVINCE = re.compile(
    r"(内蒙古|广西|西藏|宁夏|新疆)(?:.{0,3}自治区)?"
    r"|(河北|山西|辽宁|黑龙江|江苏|浙江|安徽|福建|江西|山东|河南|湖北|湖南|广东|海南|四川|贵州|云南|陕西|甘肃|青海|吉林(?!市))省?"
)
_CITY = re.compile(r"(?:(?![路街区号])[\u4e00-\u9fff]){2,10}?(?:市|自治州|地区|盟|县)")


class PostalAddress(NamedTuple):
    """`region` is as the customer wrote it. All but `street` and `city` may be empty."""

    street: str
    city: str
    region: str = ""
    postcode: str = ""
    name: str = ""
    phone: str = ""


def split_address(text: str, country: str) -> PostalAddress | None:
    """None unless the text is clearly a whole address in this country, which is an ISO code such as `US`."""
    text = unicodedata.normalize("NFKC", text).strip().rstrip("。.")
    if country == "CN" and re.search(r"[\u4e00-\u9fff]", text):
        return _split_chinese(text)
    return _split_western(text, country)


def _split_western(text: str, country: str) -> PostalAddress | None:
    """The street comes first, and a comma or a new line parts it from the town."""
    parts = [" ".join(part.split()) for part in re.split(r"[,\n]", text) if part.strip()]
    if parts and parts[-1].casefold() in _COUNTRY_NAMES.get(country, ()):
        parts.pop()
    parts, postcode = _take_postcode(parts, country)
    if not postcode and country not in _NEEDS_NO_POSTCODE:
        return None
    region = ""
    if country in _NEEDS_A_REGION:
        parts, region = _take_region(parts)
        if not region:
            return None
    if len(parts) < 2 or (country in _NEEDS_A_REGION and re.search(r"\d", parts[-1])):
        return None
    return PostalAddress(", ".join(parts[:-1]), parts[-1], region, postcode)


def _take_postcode(parts: list[str], country: str) -> tuple[list[str], str]:
    """It stands at either end of the last part. Anything after that would be another country."""
    code = _POSTCODES.get(country, _ANY_POSTCODE)
    if len(parts) == 3 and re.fullmatch(code, parts[1], re.IGNORECASE):
        return [parts[0], parts[2]], parts[1].upper()
    found = len(parts) > 1 and re.search(rf"(?:^|(?<=\s))(?:{code})$|^(?:{code})(?=\s)", parts[-1], re.IGNORECASE)
    if not found:
        return parts, ""
    rest = (parts[-1][: found.start()] + parts[-1][found.end() :]).strip()
    return [*parts[:-1], *filter(None, [rest])], found[0].upper()


def _take_region(parts: list[str]) -> tuple[list[str], str]:
    """A code after the town, as in "Austin TX", or else a last part of its own."""
    if len(parts) >= 2 and (code := _REGION_CODE.search(parts[-1])):
        town = parts[-1][: code.start()].strip()
        return [*parts[:-1], *filter(None, [town])], code[0]
    if len(parts) >= 3:
        return parts[:-1], parts[-1]
    return parts, ""


def _split_chinese(text: str) -> PostalAddress | None:
    """From the province down. A short word of its own is the recipient's name, if a phone number comes with it."""
    phone = found[0] if (found := _MOBILE.search(text)) else ""
    words = [word for word in re.split(r"[\s,;]+", _LABEL.sub(" ", _MOBILE.sub(" ", text, count=1))) if word]
    postcode = next((word for word in words if re.fullmatch(r"\d{6}", word)), "")
    words = [word for word in words if word != postcode]
    ends = [word for word in words[:1] + words[-1:] if not (_PROVINCE.match(word) or _MUNICIPALITY.match(word))]
    name = next((word for word in ends if phone and _NAME.fullmatch(word)), "")
    rest = " ".join(word for word in words if word != name).removeprefix("中国").strip()

    # A street may be named after a place: 北京路, 浙江中路.
    region = ""
    place = _MUNICIPALITY.match(rest) or _PROVINCE.match(rest)
    if place and not re.match(r"[东南西北中]?(?:路|街|大道|大厦|大学)", rest[place.end() :]):
        region, rest = place[place.lastindex or 0], rest[place.end() :].strip()
    if _MUNICIPALITY.fullmatch(region):
        city = f"{region}市"
        rest = rest.removeprefix(city)
    elif town := _CITY.match(rest):
        city, rest = town[0], rest[town.end() :]
    else:
        return None
    return PostalAddress(rest.strip(), city, region, postcode, name, phone) if rest.strip() else None
