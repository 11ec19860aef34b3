"""Numbers, however they are written: 1,999, 6k, 1万5, 六千五, twenty-five."""

import re
import unicodedata
from decimal import Decimal

NUMBER = r"(?<!\d)\d{1,40}(?:\.\d{1,40})?"

_DIGITS = dict(zip("零〇一二两三四五六七八九", [0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9], strict=True))
_PLACES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_FORMAL = str.maketrans("壹贰叁肆伍陆柒捌玖拾佰仟兩萬億", "一二三四五六七八九十百千两万亿")
_D, _P = f"[{''.join(_DIGITS)}]", f"[{''.join(_PLACES)}]"
_IDIOMS = (
    rf"(?:星期|礼拜|(?<!\d)周)[一二三四五六]|一[下共起些样直定般切半旦致会]|一点(?!{_D})|[万统唯]一|千万|十分(?![钟之])"
    "|零[件食钱售]|二[手维]|三星|四川|一加(?=手机|\\s*[A-Za-z])"
)
# Every repeat is bounded, so that a long run of numerals takes linear time and little stack.
_CHINESE = re.compile(
    rf"{_IDIOMS}|(?P<number>(?:(?:{NUMBER}(?={_P}(?!分之))|{_D}|十)(?:{_D}|{_P}|(?<={_P})\d{{1,4}}(?![\d.])){{0,32}}?"
    rf"(?:点{_D}{{1,20}}{_P}{{0,3}}(?<!十)(?![十分]))?(?!{_D}|{_P}(?!分之)|(?<={_P})\d{{1,4}}(?![\d.]))))"
)

_ONES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = ["ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_WORDS = {word: n for n, word in enumerate(_ONES + _TEENS)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_SCALES = {"thousand": 1000, "grand": 1000, "million": 10**6, "billion": 10**9}
_ONE, _SCALE = rf"(?:{'|'.join(_ONES)})\b", rf"(?:{'|'.join(_SCALES)})\b"
_SMALL = rf"(?:(?:{'|'.join(_TENS)})\b(?:[- ]{_ONE})?|(?:{'|'.join(_TEENS)})\b|{_ONE})"
_GROUP = rf"(?:(?:{_SMALL}|a|\d{{1,2}}) hundred\b(?: (?:and )?{_SMALL}(?! hundred))?|{_SMALL})"
_POINTED = rf"{_GROUP}(?: point(?: {_ONE}){{1,20}}| and a half)?"
_ENGLISH = re.compile(
    rf"\b(?:(?:{_POINTED}|a|{NUMBER}) {_SCALE}(?: {_GROUP} {_SCALE}){{0,3}}"
    rf"(?: (?:and )?{_POINTED}(?![\w -]{{0,40}}? {_SCALE}))?|{_POINTED})",
    re.IGNORECASE | re.ASCII,
)
_GROUPED = re.compile(r"(?<![\d.])(?<!\d,)\d{1,3}(?:,\d{3}){1,13}(?!\d)")
# A capital K is left alone: 4K is a resolution.
_THOUSANDS = re.compile(rf"(?<![A-Za-z\d.])({NUMBER})k(?![A-Za-z\d])")
# 五六千 is five or six thousand, but 八九折 is one figure.
_ROUGH = re.compile(rf"(?<!{_D}|{_P}|点)(一两|两三|三四|四五|五六|六七|七八|八九)({_P}{{0,3}})(?!{_D}|折)")
_SUPERSCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]+")


def plain(number: Decimal) -> str:
    """Digits with no exponent and no trailing zeros."""
    digits = f"{number:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def half_width(text: str) -> str:
    """Full-width forms as ASCII. NFKC alone would read 5² as 52, and 10，200 as one number."""
    text = _SUPERSCRIPT.sub(r"^\g<0>", text)
    text = _GROUPED.sub(lambda found: found[0].replace(",", ""), text)
    return unicodedata.normalize("NFKC", text)


def _spelled_out(digits: str) -> str:
    return "".join(str(_DIGITS.get(digit, digit)) for digit in digits)


def _chinese_value(text: str) -> Decimal:
    for unit in "亿万千百十":
        high, found, low = text.partition(unit)
        if found:
            # 六千五 is 6,500: a lone last digit belongs to the next place down.
            place = _PLACES[unit] // 10 if len(low) == 1 and low not in _PLACES else 1
            return _chinese_value(high.lstrip("零") or "1") * _PLACES[unit] + _chinese_value(low) * place
    return Decimal(_spelled_out(text) or 0)


def _chinese(found: re.Match[str]) -> str:
    if not (text := found["number"]):
        return found[0]
    whole, _, rest = text.partition("点")
    fraction = rest.rstrip("".join(_PLACES))
    value = _chinese_value(whole) + Decimal(f"0.{_spelled_out(fraction)}0")
    for unit in rest[len(fraction) :]:
        value *= _PLACES[unit]
    return plain(value)


def _english(found: re.Match[str]) -> str:
    total, group, place = Decimal(0), Decimal(0), Decimal(1)
    for word in re.split("[- ]", found[0].lower().replace(" and a half", " point five")):
        if word in _SCALES:
            total, group, place = total + group * _SCALES[word], Decimal(0), Decimal(1)
        elif word == "hundred":
            group *= 100
        elif word == "point":
            place = Decimal("0.1")
        elif word != "and":
            group += Decimal(1 if word == "a" else _WORDS.get(word, word)) * place
            place = place / 10 if place < 1 else place
    return plain(total + group)


def in_digits(text: str) -> str:
    """The text with each number as plain digits, and the rest in half-width forms."""
    text = re.sub(
        "[壹贰叁肆伍陆柒捌玖拾佰仟萬億]{2,}|兩|(?<=[\\d一二三四五六七八九十])[萬億]",
        lambda found: found[0].translate(_FORMAL),
        " ".join(half_width(text).split()),
    )
    text = _THOUSANDS.sub(lambda found: plain(Decimal(found[1]) * 1000), text)
    text = _ROUGH.sub(lambda found: "~".join(digit + found[2] for digit in found[1]), text)
    return _ENGLISH.sub(_english, _CHINESE.sub(_chinese, text))


def numbers(text: str) -> list[str]:
    """Each number in the text, once, in order. Digits inside an id such as SF123 or S10 are not numbers."""
    text = re.sub(r"(?<=\d)[xX](?=\d)", " ", in_digits(text))
    return list(dict.fromkeys(re.findall(rf"(?<![A-Za-z\d])(?<!\d\.){NUMBER}(?!\d)", text)))
