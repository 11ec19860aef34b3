"""The headers and status words of each platform's export, which are declared in the TOML files beside this one.

`plain.toml` has every field. A platform's file adds to it, and its own meaning of a header or a word comes first.

No layout has been run on a real shop's export. Shopify's was written against a development store's public export. The
others' headers and status words come from public code that reads or writes those exports.
"""

import tomllib
from collections.abc import Mapping
from datetime import tzinfo
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.columns import Columns, header_key
from kefu_tools.importers.values import parse_zone

_FOLDER = Path(__file__).parent
Lists = dict[str, list[str]]


class Layout(BaseModel):
    """One TOML file. `name`, `signs`, `required`, `several` and `joined` are as in `Columns`.

    currency, utc_offset: the platform's own, for amounts and times that name none.
    headers: for each field, best first. `@items.sku` stands for `sku` under each of the names in `lists.items`.
    words: for each kind of word, such as `status`, the words for each meaning.
    patterns: for a header whose cell packs several values, a regular expression that finds them.
    harmless: headers, with `*` for any text, that look like a refund, a debt or a discount and add nothing.
    adds_up: the export has no total, and its lines' amounts are all that was paid.
    all_paid: the export has only orders that are paid for, so an empty status is no error.
    first_row_only: fields whose amount is on an order's first line, with a zero on the others.
    not_read: headers that do not mean here what they do in the plain layout.
    tax_on_top: the only currencies in which tax is not already in the prices. Empty if it never is.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    signs: list[list[str]] = []
    required: list[str] = []
    several: list[str] = []
    joined: list[str] = []
    currency: str | None = None
    utc_offset: str | None = None
    lists: Lists = {}
    headers: Lists = {}
    words: dict[str, Lists] = {}
    patterns: dict[str, str] = {}
    harmless: list[str] = []
    adds_up: bool = False
    all_paid: bool = False
    first_row_only: list[str] = []
    not_read: list[str] = []
    tax_on_top: list[str] = []

    @cached_property
    def columns(self) -> Columns:
        synonyms = {field: [h for name in names for h in self._spelt(name)] for field, names in self.headers.items()}
        return Columns(synonyms, self.required, self.name, self.signs, self.several, self.joined)

    @cached_property
    def zone(self) -> tzinfo | None:
        return parse_zone(self.utc_offset) if self.utc_offset else None

    def pattern(self, header: str) -> str | None:
        return next((found for name, found in self.patterns.items() if header_key(name) == header_key(header)), None)

    def _spelt(self, header: str) -> list[str]:
        name, _, key = header.partition(".")
        return [f"{under}.{key}" for under in self.lists[name[1:]]] if name[0] == "@" else [header]

    def over(self, plain: Self) -> Self:
        """This layout, with the plain one's headers and words wherever it has none of its own."""
        own = {header_key(name) for names in (*self.headers.values(), self.not_read) for name in names}
        headers = {
            field: [*self.headers.get(field, ()), *(name for name in names if header_key(name) not in own)]
            for field, names in plain.columns.synonyms.items()
        }
        if unknown := self.headers.keys() - headers.keys():
            raise ValueError(f"The {self.name} layout names no field {unknown.pop()}.")
        inherited = {"required": plain.required, "several": plain.several, "joined": plain.joined}
        return self.model_validate(self.model_dump() | inherited | {"headers": headers})


def _load(name: str) -> Layout:
    return Layout(**tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8")))


@cache
def tracking_layout() -> Layout:
    return _load("tracking")


@cache
def order_layouts() -> list[Layout]:
    """The plain one first."""
    plain = _load("plain")
    platforms = sorted(path.stem for path in _FOLDER.glob("*.toml") if path.stem not in ("plain", "tracking"))
    return [plain, *(_load(name).over(plain) for name in platforms)]


class Vocabulary:
    """The words for each of a few meanings. A meaning is a word for itself, and later lists come first."""

    def __init__(self, *lists: Mapping[str, list[str]]) -> None:
        self.choices = " | ".join(meaning for meaning in lists[0] if not meaning.startswith("partly_"))
        self.meanings = {
            header_key(word): meaning for words in lists for meaning in words for word in (meaning, *words[meaning])
        }

    def get(self, word: str) -> str | None:
        return self.meanings.get(header_key(word))

    def parse(self, word: str) -> str:
        if (meaning := self.get(word)) is None:
            raise ValueError(f'is not a status that kefu knows. Pass --status "{word[:60]}=…" with {self.choices}')
        return meaning


def teach(own: Mapping[str, str], *vocabularies: Vocabulary) -> None:
    """Add each of the user's words to the vocabularies that know its meaning."""
    for word, value in own.items():
        if not (knowing := {one: meaning for one in vocabularies if (meaning := one.get(value))}):
            raise DataError(f"There is no status {value}. Use one of {vocabularies[0].choices}.")
        for one, meaning in knowing.items():
            one.meanings[header_key(word)] = meaning
