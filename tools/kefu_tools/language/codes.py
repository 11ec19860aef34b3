"""Languages by their ISO 639 codes."""

from typing import Annotated

from pydantic import StringConstraints

CODE = r"^[a-z]{2,3}$"
Language = Annotated[str, StringConstraints(pattern=CODE)]
# kefu has every phrase in these, and its router understands them.
BUILT_IN: tuple[Language, ...] = ("zh", "en")
# What a customer reads is translated into these too. English fills any gap.
TRANSLATED: tuple[Language, ...] = ("es", "pt", "fr", "de", "ja")


def built_in(language: Language) -> Language:
    """The built-in language that stands in for this one."""
    return language if language in BUILT_IN else "en"
