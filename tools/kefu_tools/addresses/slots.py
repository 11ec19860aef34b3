"""Find a new address in the customer's words."""

import re
from collections.abc import Mapping
from typing import Any

from kefu_tools.addresses.rules import is_an_address
from kefu_tools.contract.intents import Slot
from kefu_tools.contract.results import Caller
from kefu_tools.language import say
from kefu_tools.mentions.answers import any_answer, bare_answer
from kefu_tools.orders.slots import order_in
from kefu_tools.shop.policy import has_shipped
from kefu_tools.store.store import Store

_STREET = (
    r"(?:road|rd|street|st|avenue|ave|lane|ln|drive|dr|way|court|ct|place|pl|close|crescent|boulevard|blvd|terrace"
    r"|square|gardens|grove|hill|row|park|parkway|highway|circle|lu)"
)
_FLAT = r"(?:flat|apt\.?|apartment|unit|room|rm\.?|suite|floor|building|block|tower|no\.?)\s*#?\w{1,6},?\s+"
# Any flat and building, a house number, up to four words of a street's name, and the word for a street.
_ENGLISH_START = re.compile(
    rf"\b(?:{_FLAT}){{0,3}}\d{{1,5}}[a-z]?,?\s+(?:(?!to\b|my\b|the\b)[^\W\d][\w'.-]*\s+){{1,4}}{_STREET}\b",
    re.IGNORECASE,
)
_ENGLISH_END = re.compile(
    r"[?!;\n(]|(?<!\b[A-Za-z]{2})\.\s|\s[-–—]\s|\b(?:instead|please|pls|thanks?|because|cos|since|as|not|rather|if|so"
    r"|but|and|for|i|i'?m|we|it'?s|that'?s|can|could)\b(?!')",
    re.IGNORECASE,
)
_CHINESE_CUE = re.compile(r"(?:[改换寄送发写填][到成为至往去]|地址[是为]?|应该是|改[寄送发](?![到至往去]))[:：\s]*")
_CHINESE_PART = re.compile(r"[省市区县镇乡村路街道巷弄号栋幢楼室]|单元|\d{3}|收$|收件人|收货人")
_NUMBER_AND_ITS_WORD = re.compile(
    r"(?:\b(?P<before>flat|apartment|apt|unit|room|suite|floor|building) )?(?P<number>\d+)"
    r"(?(before)|\s*(?P<after>[a-z]{3,}|[号室栋幢楼弄层]|单元))",
    re.IGNORECASE,
)
_REJECTED_NUMBER = re.compile(r"(?:\bnot|不是)\D{0,10}?\d+", re.IGNORECASE)
_CHINESE_GAP = re.compile(r"[\s,，。;；!！?？]+")


def address_slots(store: Store, caller: Caller, known: Mapping[str, Any]) -> list[Slot]:
    order = order_in(store, caller, known)
    if order is None or has_shipped(order) or order.status == "cancelled":
        return [Slot("address", default="-")]  # The tool refuses before it reads the address.

    def find(text: str, was_asked: bool) -> str | None:
        text = text.replace(order.id, " ") if len(order.id) > 4 else text
        return with_corrected_number(known.get("address", ""), text) or find_address(text, was_asked)

    return [Slot("address", say(caller.language, "people.questions.which_address"), find)]


def find_address(text: str, was_asked: bool = False) -> str | None:
    """The address in a message. Of two, as in "from A to B", it is the last."""
    found = _chinese_address(text) if re.search(r"[\u3400-\u9fff]", text) else _english_address(text)
    found = found or any_answer(text, was_asked)
    return found if found and is_an_address(found) else None


def with_corrected_number(address: str, text: str) -> str | None:
    """The address as amended by a message that repeats only a part of it, such as "sorry, 21 Garden Road" or 是21号."""
    new_address = find_address(text) or ""
    if not address or re.sub(r"\d+", "", new_address).casefold() not in re.sub(r"\d+", "", address).casefold():
        return None
    amended = address
    for found in _NUMBER_AND_ITS_WORD.finditer(_REJECTED_NUMBER.sub(" ", text)):
        number, word = found["number"], re.escape(found["after"] or found["before"] or "")
        place = rf"\d+(?=\s*{word})" if found["after"] else rf"(?<={word} )\d+"
        amended = re.sub(place, number, amended, count=1, flags=re.IGNORECASE) if word else amended
    return amended if amended != address else None


def _english_address(text: str) -> str | None:
    starts = [start for start in _ENGLISH_START.finditer(text) if not re.search(r"\bnot\s*$", text[: start.start()])]
    if not starts:
        return None
    end = _ENGLISH_END.search(text, starts[-1].end())
    return text[starts[-1].start() : end.start() if end else None].strip(" ,.")


def _chinese_address(text: str) -> str | None:
    """The clauses that name places, after the last words such as 改成 that are followed by an address."""
    for start in [*(cue.end() for cue in reversed(list(_CHINESE_CUE.finditer(text)))), 0]:
        kept: list[str] = []
        for clause in map(bare_answer, _CHINESE_GAP.split(text[start:])):
            if _CHINESE_PART.search(clause) or (kept and len(kept[-1]) > 4 and _is_a_name(clause)):
                kept.append(re.sub(r"(?:可以|行|好)?[吗么嘛]$", "", clause))
            elif kept:
                break
        if is_an_address(address := " ".join(kept)):
            return address
    return None


def _is_a_name(clause: str) -> bool:
    """Whether a clause after an address may be its recipient."""
    return 2 <= len(clause) <= 3 and not re.search(r"[了吗的吧呢谢快不别]", clause)
