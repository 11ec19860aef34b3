"""Whether text holds what a courier needs: a place, and a door in it. It does not check that the place exists."""

import re
import unicodedata

_HAN = re.compile(r"[\u3400-\u9fff]")
_PLACE = re.compile("(?<=[\u3400-\u9fff])[省市区區县縣州镇鎮乡鄉村路街道巷弄]")
_DOOR = re.compile(r"[\d一二三四五六七八九十]\s*[号號室栋棟幢楼樓座]")
# A house number or a postcode, which "3rd" is not.
_NUMBER = re.compile(r"\d(?!\d|st\b|nd\b|rd\b|th\b)", re.IGNORECASE)
_WORD = re.compile(r"\b[^\W\d_]{2,}")


def is_an_address(text: str) -> bool:
    text = unicodedata.normalize("NFKC", text)
    if han := len(_HAN.findall(text)):
        places, numbered = len(_PLACE.findall(text)), bool(_DOOR.search(text))
        # A building's name does for a number, and a long name for the words that mark a place.
        if (places and (numbered or _NUMBER.search(text))) or (places >= 2 and han >= 8) or (numbered and han >= 8):
            return True
    words = [word for word in _WORD.findall(text) if not _HAN.search(word)]
    # A house with a name and no number is known by its street and town.
    return len(words) >= 2 and bool(_NUMBER.search(text) or len(re.findall(r"[^,\n]*\w[^,\n]*", text)) >= 3)
