"""Find an order's number and its e-mail address or phone number in a message. No model is involved."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from kefu_tools.shop.records import lookup_key

_LONGEST_MESSAGE = 500
_MOST_READINGS = 3
# Room for "order … and my e-mail is …".
_MOST_OTHER_LETTERS = 32
_EMAIL = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_DIGIT_GROUPS = re.compile(r"(?<![\w#-])\+?\(?\d(?:[\d.-]|[ ()]{1,2}(?=\d))*\d(?![\w-])", re.ASCII)
_DATE = re.compile(r"(?:19|20)\d\d[-.]\d\d?[-.]\d\d?")
_TOKEN = re.compile(r"#?[A-Za-z0-9][\w-]*", re.ASCII)


@dataclass(frozen=True)
class Proof:
    """One way to read a message. It `is_bare` if the message says little else."""

    order_id: str
    contact: str
    is_bare: bool


def proofs_in(text: str, claimed_order: str | None = None) -> list[Proof]:
    """The ways to read a message as a proof, with one contact for each order, so that each is one guess.

    `claimed_order` was named earlier, so a contact alone will do.
    """
    if len(text) > _LONGEST_MESSAGE:
        return []
    text = unicodedata.normalize("NFKC", text)
    whole, completed = [], []
    for contact in _contacts(text):
        rest = text.replace(contact, " ")
        if order_id := order_in(rest):
            whole.append(Proof(order_id, contact, _is_little(rest.replace(order_id, " "))))
        elif claimed_order:
            completed.append(Proof(claimed_order, contact, _is_little(rest)))
    by_order: dict[str, Proof] = {}
    for proof in whole + completed:
        by_order.setdefault(lookup_key(proof.order_id), proof)
    return list(by_order.values())[:_MOST_READINGS]


def order_in(text: str) -> str | None:
    """The longest word with a digit in it, which is most likely to be an order's number."""
    plain = _EMAIL.sub(" ", unicodedata.normalize("NFKC", text[:_LONGEST_MESSAGE]))
    tokens = [token for token in _TOKEN.findall(plain) if re.search(r"\d", token) and not _DATE.fullmatch(token)]
    return max((token for token in tokens if 2 <= len(token) <= 60), key=len, default=None)


def is_only_an_order(text: str) -> bool:
    """Such as "88231" or "订单号是88231", and not "cancel order 88231 please"."""
    order_id = order_in(text)
    rest = unicodedata.normalize("NFKC", text).replace(order_id or "", " ").casefold()
    return bool(order_id) and not re.sub(r"order|number|it'?s|\b(?:my|the|is|no|id)\b|[我的订单编号是为\W]", "", rest)


def has_email(text: str) -> bool:
    return bool(_EMAIL.search(unicodedata.normalize("NFKC", text[:_LONGEST_MESSAGE])))


def _is_little(rest: str) -> bool:
    """A Chinese character says about as much as three letters."""
    return sum(1 if letter.isascii() else 3 for letter in rest if letter.isalpha()) <= _MOST_OTHER_LETTERS


def _contacts(text: str) -> Iterator[str]:
    if emails := _EMAIL.findall(text):
        yield emails[0].strip(".'")
        return
    for found in _DIGIT_GROUPS.findall(text):
        # An order's number may stand before or after a phone number that is written with spaces.
        groups = found.split(" ")
        for phone in dict.fromkeys((found, " ".join(groups[1:]), " ".join(groups[:-1]))):
            if 7 <= sum(map(str.isdigit, phone)) <= 17 and not _DATE.fullmatch(phone):
                yield phone
