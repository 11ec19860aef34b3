"""Take ids and contact details out of a customer's message, before it is shown for teaching or kept as a lesson."""

import re
import unicodedata

from kefu_tools.addresses.slots import find_address
from kefu_tools.contract.references import NUMBER_MASK
from kefu_tools.mentions.ids import ids_in

_CONTACT = re.compile(
    r"[A-Za-z0-9_.%+-]+@[A-Za-z0-9.-]*[A-Za-z0-9]"  # An e-mail address.
    r"|(?:https?://|www\.)[!-~]+"
    r"|(?<![A-Za-z\d¥$€£.])\+?\(?\d(?:[ ().-]{0,2}\d){6,}[Xx]?"  # A phone, a card or an identity number.
    r"|(?<![A-Za-z\d])(?=(?:[A-Za-z_-]*\d){2})[A-Za-z\d][A-Za-z\d_-]{7,}"  # An account's name, or a long code.
)


def without_details(message: str) -> str:
    """The message on one line, with a mask for each id, e-mail address, link, phone number and street address.

    A person's name cannot be told from other words, so it stays.
    """
    text = " ".join(unicodedata.normalize("NFKC", message).split())
    text = _CONTACT.sub(NUMBER_MASK, text)
    for _ in range(2):  # A change of address may name the old one too.
        if address := find_address(text):
            text = re.sub(r"\W*".join(map(re.escape, re.findall(r"\w+", address))), NUMBER_MASK, text)
    for number in sorted(ids_in(text), key=len, reverse=True):
        text = text.replace(number, NUMBER_MASK)
    return text
