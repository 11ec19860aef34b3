"""Checks of the ids and the text that a calling program passes in."""

from kefu_tools.contract.errors import MessageError

_LONGEST_ID = 200
_BLANK = "\u200b\ufeff \t\r\n\u3000\xa0\x00"


def check_id(kind: str, value: object) -> str:
    """Return the id as text. Raises `MessageError`, naming its `kind`, if it is empty, too long or not printable."""
    text = "" if value is None else str(value)
    if not text.strip() or len(text) > _LONGEST_ID or not text.isprintable():
        raise MessageError(f"A {kind} must be 1 to {_LONGEST_ID} printable characters.")
    return text


def check_text(text: object, longest: int) -> str:
    """Return a message as it will be stored. Raises `MessageError` if it is empty or over `longest` characters."""
    if not isinstance(text, str):
        raise MessageError("A message must be text.")
    if not text.strip(_BLANK):
        raise MessageError("The message is empty.")
    if len(text) > longest:
        raise MessageError(f"The message is too long: {len(text):,} characters, and the limit is {longest:,}.")
    return storable(text)


def storable(text: str) -> str:
    """Remove NULs and replace lone surrogates, which no database accepts."""
    return text.replace("\x00", "").encode(errors="replace").decode()
