"""Take ids and contact details out of a customer's message, before it is shown for teaching or kept as a lesson."""

import re
import unicodedata

from kefu_tools.addresses.slots import find_address
from kefu_tools.contract.references import NUMBER_MASK
from kefu_tools.mentions.features import script_of
from kefu_tools.mentions.ids import ids_in

# No article is published with this in it, so it is a mark that nobody types by chance.
REPLY_MASK = "[…]"
_PLACE_OR_DOOR = re.compile("[省市区县镇乡村路街道巷弄号栋幢楼室]|单元")
_CONTACT = re.compile(
    r"[A-Za-z0-9_.%+-]+@[A-Za-z0-9.-]*[A-Za-z0-9]"  # An e-mail address.
    r"|(?:https?://|www\.)[!-~]+"
    r"|(?<![A-Za-z\d¥$€£.])\+?\(?\d(?:[ ().-]{0,2}\d){6,}[Xx]?"  # A phone, a card or an identity number.
    r"|(?<![A-Za-z\d])(?=(?:[A-Za-z_-]*\d){2})[A-Za-z\d][A-Za-z\d_-]{7,}"  # An account's name, or a long code.
)
_ALL_BUT_CHINESE_MARKS = re.compile("[^，！？；：]+")


def without_details(message: str, mask: str = NUMBER_MASK) -> str:
    """The message on one line, with a mask for each id, e-mail address, link, phone number and street address.

    A person's name cannot be told from other words, so it stays.
    """
    text = " ".join(_ALL_BUT_CHINESE_MARKS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), message).split())
    text = _CONTACT.sub(mask, text)
    for _ in range(2):  # A change of address may name the old one too.
        if (address := find_address(text)) and _is_surely_an_address(address):
            text = re.sub(r"\W*".join(map(re.escape, re.findall(r"\w+", address))), mask, text)
    for number in sorted(ids_in(text), key=len, reverse=True):
        text = text.replace(number, mask)
    return text


def _is_surely_an_address(found: str) -> bool:
    """One Chinese word for a place or a door is as likely part of another word, as 区 is of 区别."""
    return script_of(found) == "en" or len(_PLACE_OR_DOOR.findall(found)) >= 2


def reply_without_details(reply: str) -> str:
    """The same for what staff wrote, which keeps its lines."""
    return "\n".join(without_details(line, REPLY_MASK) for line in reply.splitlines()).strip()
