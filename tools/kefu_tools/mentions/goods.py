"""Find where a message names goods, as "the kettle" does a Bit electric kettle."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

from kefu_tools.knowledge.terms import terms

_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
_SHORTEST_MISSPELLING = 6
_BRACKETS = re.compile(r"[()]")
# Words of everyday talk about orders. By themselves they name no goods, even if some goods have them in their name.
_EVERYDAY = (
    "bank box card power pack set kit gift smart new fresh air bit case light mini pro plus max order size colour color"
    " home black white red blue green grey large small one free delivery shipping return"
    " 充电 礼盒 智能 新鲜 快递 包装 套装 正品 包邮 新款 颜色 白色 黑色 红色 蓝色 家用"
    " 机 器 盒 宝 子 品 装 款 包 件 卡 单 线 头 色 码 号 价 版 水 面 机器"
)


@dataclass(frozen=True)
class NamedGoods:
    """A stretch of a message that names goods.

    It is `clear` if it has the name's last word, which says what the thing is, or else two words of the name.
    """

    start: int
    end: int
    clear: bool


def find_goods(text: str, name: str, ignored: Iterable[str] = ()) -> NamedGoods | None:
    """The best stretch of the text that repeats a part of the name. `ignored` parts, such as a brand, name nothing."""
    said = list(_TOKEN.finditer(text))
    own_words = _TOKEN.findall(name.casefold())
    said_keys = [_key(_respelled(token[0], own_words)) for token in said]
    unhelpful = {*_everyday_keys(), *ignored}
    found = []
    for part in _BRACKETS.split(unicodedata.normalize("NFKC", name)):
        keys = name_keys(part)
        for start, length, ends_the_name in _common_runs(said_keys, keys):
            run = said_keys[start : start + length]
            is_chinese = not run[0].isascii()
            whole = "".join(run)
            is_too_short = len(whole) < 2 and not (is_chinese and ends_the_name)
            if is_too_short or whole.isdigit() or (whole in unhelpful and length < len(keys)):
                continue
            is_clear = (ends_the_name and len(whole) > 1) or length >= (3 if is_chinese else 2)
            found.append(NamedGoods(said[start].start(), said[start + length - 1].end(), is_clear))
    return max(found, key=lambda goods: (goods.clear, goods.end - goods.start), default=None)


def name_keys(name: str) -> list[str]:
    """A name as Chinese characters and the stems of other words."""
    return [_key(token) for token in _TOKEN.findall(name)]


def _respelled(word: str, own_words: list[str]) -> str:
    """The name's word that this one misspells, as "vaccum" does. Both ends must match: "charged" is no charger."""
    if len(word) < _SHORTEST_MISSPELLING:
        return word
    typed = word.casefold()
    alike = [own for own in own_words if (own[0], own[-1]) == (typed[0], typed[-1])]
    return next(iter(get_close_matches(typed, alike, n=1, cutoff=0.82)), word)


def _common_runs(said: list[str], name: list[str]) -> Iterable[tuple[int, int, bool]]:
    """Each longest run of tokens that both have: where it starts in `said`, its length, and whether it ends `name`."""
    for start, token in enumerate(said):
        for offset, own in enumerate(name):
            continues_a_run = start > 0 and offset > 0 and said[start - 1] == name[offset - 1]
            if not token or token != own or continues_a_run:
                continue
            length = 1
            while said[start + length : start + length + 1] == name[offset + length : offset + length + 1] != []:
                length += 1
            yield start, length, offset + length == len(name)


@lru_cache(maxsize=4096)
def _key(token: str) -> str:
    """A word that carries no topic, such as "with", has an empty key."""
    if not token.isascii() and len(token) == 1:
        return token
    return "".join(terms(token)[:1])


@lru_cache(maxsize=1)
def _everyday_keys() -> frozenset[str]:
    return frozenset("".join(name_keys(word)) for word in _EVERYDAY.split())
