"""Replace ids and contact details with made-up ones of the same shape, so that a saved scenario still plays."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from kefu_tools.addresses.slots import find_address
from kefu_tools.shop.records import lookup_key

_EMAIL = r"[A-Za-z0-9_.+-]{1,64}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
_LINK = r"(?:https?://|www\.)[!-~]+"
_DATE = r"(?<![A-Za-z\d])(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?(?!\d)(?:[T ]\d\d:\d\d(?::[\d.]+)?(?:[+-]\d\d:\d\d)?)?"
# `find_address` takes a Chinese clause whole, and the question in it must stay.
_CHINESE_ADDRESS = (
    r"(?:(?![到成为是在址寄送往住])[\u3400-\u9fff]){1,30}[路街道巷弄村区]"
    r"[\u3400-\u9fff]{0,8}\d+ ?[号弄栋幢楼室](?:[\u3400-\u9fff]{0,8}[\dA-Z-]+ ?(?:号楼|单元|[号栋幢楼室层座]))*"
)
# Seven digits or more, as in a phone or card number, or a code of letters with five.
_NUMBER = (
    r"(?<![A-Za-z\d])(?:(?=(?:[A-Za-z_]*\d){5})(?=\d*[A-Za-z_])[A-Za-z\d_]{8,}|\d(?:[ ()-]{0,2}\d){6,})(?![A-Za-z\d])"
)
_SHORTEST_BARE_ID = 4  # A shorter one is also a count or a price, unless it follows a # or the word "order".
_HAN = re.compile(r"[\u3400-\u9fff]")
_MOBILE = re.compile(r"(?:86)?1[3-9]\d{9}")


class Masks:
    """Gives each value one stand-in, wherever it occurs. Values that are known are added before any text is masked.

    Args:
        public: Whether a code is the shop's own, such as a SKU, and so stays.
    """

    def __init__(self, public: Callable[[str], bool] = lambda _: False) -> None:
        self._is_public = public
        self._ids: dict[str, str] = {}
        self._words: dict[str, str] = {}
        self._known_ids: set[str] = set()

    def add_ids(self, ids: Iterable[str]) -> None:
        """Order, tracking and ticket numbers, which no pattern could tell from other short numbers."""
        for each in ids:
            if key := lookup_key(each):
                self._known_ids.add(key)
                self.id(key)

    def add_words(self, words: str, stand_in: str) -> str:
        return self._words.setdefault(_normal(words).strip().casefold(), stand_in)

    def id(self, value: str) -> str:
        """The same length and punctuation. The letters that open it stay, since they name a carrier or a kind."""
        key = re.sub(r"\W", "", _normal(value)).upper()
        if key not in self._ids:
            self._ids[key] = self._made_up(key)
        if len(self._ids[key]) != len(key):  # There are more ids than numbers of its length.
            return self._ids[key]
        characters = iter(self._ids[key])
        return re.sub(r"\w", lambda _: next(characters), _normal(value))

    def email(self, value: str) -> str:
        return self.add_words(value, f"customer{len(self._words) + 1}@example.com")

    def address(self, value: str) -> str:
        number = len(self._words) + 1
        if _HAN.search(value):
            return self.add_words(value, f"示例市示例区示例路{number}号")
        return self.add_words(value, f"{number} Example Street, Exampleton")

    def name(self, value: str) -> str:
        number = len(self._words) + 1
        return self.add_words(value, f"示例{number}" if _HAN.search(value) else f"Example {number}")

    def text(self, text: str) -> str:
        """One pass, so that no stand-in is masked again."""
        normal = _normal(text)
        rest = re.sub(_any_of(map(_whole, self._words)), ";", _HAN.sub(";", normal))
        while (address := find_address(rest)) and address in rest:
            self.address(address)
            rest = rest.replace(address, ";")
        patterns = {
            "email": _EMAIL,
            "link": _LINK,
            "words": _any_of(map(_whole, self._words)),
            "known": _any_of(map(_id_pattern, self._known_ids)),
            "date": _DATE,
            "address": _CHINESE_ADDRESS,
            "number": _NUMBER,
        }
        return re.sub("|".join(f"(?P<{kind}>{each})" for kind, each in patterns.items()), self._replace, normal)

    def _replace(self, found: re.Match[str]) -> str:
        match found.lastgroup:
            case "email":
                return self.email(found[0])
            case "link":
                return "https://example.com/"
            case "words":
                return self.name(found[0])
            case "address":
                return self.address(found[0])
            case "known":
                return self.id(found[0])
            case "number" if not self._is_public(found[0]):
                return self.id(found[0])
        return found[0]

    def _made_up(self, key: str) -> str:
        if _MOBILE.fullmatch(key):
            kept = key[:-11] + "138"
        else:
            opening = re.match(r"[A-Z]{1,4}(?=\d)", key)
            kept = (opening[0] if opening else "") + "1"
        width, count = len(key) - len(kept), len(self._ids) + 1
        while (made_up := kept + str(count).zfill(width)) == key or made_up in self._ids.values():
            count += 1
        return made_up


def _normal(text: str) -> str:
    """Full-width letters and digits become plain ones. Chinese punctuation stays as it was typed."""
    return re.sub(r"[０-９Ａ-Ｚａ-ｚ＠＃－＋．]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)


def _whole(words: str) -> str:
    before = r"(?<![A-Za-z\d])" if re.match(r"[a-z\d]", words) else ""
    after = r"(?![A-Za-z\d])" if re.match(r"[a-z\d]", words[-1:]) else ""
    return before + re.escape(words) + after


def _id_pattern(key: str) -> str:
    announced = r"(?:(?<=#)|(?<=order )|(?<=订单)|^)" if len(key) < _SHORTEST_BARE_ID else ""
    return announced + r"(?<![¥$€£])" + _whole(key.casefold())


def _any_of(patterns: Iterable[str]) -> str:
    """The longest is tried first. With none, it matches nothing."""
    return f"(?i:{'|'.join(sorted(filter(None, patterns), key=len, reverse=True)) or '(?!)'})"
