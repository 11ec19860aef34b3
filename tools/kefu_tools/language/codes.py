"""Languages by their ISO 639 codes."""

from typing import Annotated

from pydantic import StringConstraints

CODE = r"^[a-z]{2,3}$"
Language = Annotated[str, StringConstraints(pattern=CODE)]
BUILT_IN: tuple[Language, ...] = ("zh", "en")


def built_in(language: Language) -> Language:
    """The language of kefu's own phrases that stands in for this one."""
    return language if language in BUILT_IN else "en"
