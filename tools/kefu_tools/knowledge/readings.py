"""Ways to read a customer's message: as a whole, and as each of the questions that it may hold."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from kefu_tools.knowledge.terms import terms
from kefu_tools.language import say

_MOST_PARTS = 8
_BREAK = r"[.!?,;](?:\s|$)|[。！？，；、\n]|(?<=[\u3400-\u9fff])[\s,!?]+(?=[\u3400-\u9fff])"
_NUMBER = re.compile(r"(?<![a-z0-9])#?([a-z]*\d{5,}[a-z0-9]*)")


@dataclass(frozen=True)
class Reading:
    """`about_an_order` marks words that came with an order or tracking number, and so are another tool's business."""

    text: str
    whole: bool
    about_an_order: bool


def readings(message: str, knows: Callable[[str], bool]) -> list[Reading]:
    """`message` is in lower case. Long numbers are left out, unless `knows` says that some passage has them."""

    def read(text: str, *, whole: bool) -> Reading:
        bare = _NUMBER.sub(lambda number: number[0] if all(map(knows, terms(number[1]))) else " ", text)
        return Reading(" ".join((bare if terms(bare) or not whole else text).split()), whole, bare != text)

    message = message.encode(errors="ignore").decode()
    if not any(map(str.isalnum, message)):
        return []
    breaks = "|".join([_BREAK, say("en", "knowledge.joiners"), say("zh", "knowledge.joiners")])
    pieces = [piece for piece in re.split(breaks, message) if piece.strip()]
    parts = [part for piece in pieces if terms((part := read(piece, whole=False)).text)] if len(pieces) > 1 else []
    # A long message usually comes to the point at its end. A last line that is a question stands by itself.
    before, _, last = message.strip().rpartition("\n")
    wholes = [message, last] if before and last.endswith(("?", "？")) and terms(last) else [message]
    return [*(read(text, whole=True) for text in wholes), *parts[-_MOST_PARTS:]]
