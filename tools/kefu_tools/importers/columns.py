"""Which header means which field."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from kefu_tools.contract.errors import DataError

_UNIT = re.compile(r"[(\[（【](.{0,200})[)\]）】]\s*$")


@dataclass(frozen=True, eq=False)
class Columns:
    """Each field with the headers that mean it, best first. Unless it is listed, the field's own name is the best.

    Headers match whatever their case, spacing and punctuation. Nested JSON has dotted ones, such as `items.name`.
    `{n}` stands for a number, as in `Item {n} name`, for `Row.entries`.

    name, signs: a platform, and the sets of headers that each give its export away.
    several: the fields for which every column counts, and not only the best.
    joined: the fields for which a JSON list is one cell, with a line for each entry, and not a row for each.
        If it is given, lists that hold no field are kept in that way too.
    """

    synonyms: Mapping[str, Sequence[str]]
    required: Sequence[str]
    name: str = ""
    signs: Sequence[Sequence[str]] = ()
    several: Collection[str] = ()
    joined: Collection[str] = ()


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """The form that headers and status words are compared in."""
    return re.sub(r"[^\w#]|_", "", unicodedata.normalize("NFKC", header).casefold())


@lru_cache(maxsize=1024)
def split_unit(header: str) -> tuple[str, str]:
    """`总金额（元）` as its name and its unit."""
    match = _UNIT.search(header)
    return (header[: match.start()], match[1].strip()) if match else (header, "")


class Meanings:
    """One layout's headers, with the user's `mapping` from field to header, less those that the user `ignore`s."""

    def __init__(self, columns: Columns, mapping: Mapping[str, str], ignore: Collection[str]) -> None:
        if unknown := next((field for field in mapping if field not in columns.synonyms), None):
            raise DataError(f"The mapping names no field {unknown}. The fields are {', '.join(columns.synonyms)}.")
        self.columns = columns
        self._ignored = set(map(header_key, ignore))
        self._ranks: dict[str, dict[str, int]] = defaultdict(dict)
        self._numbered: dict[str, str] = {}
        mapped = set(map(header_key, mapping.values()))
        for field, names in columns.synonyms.items():
            for rank, name in enumerate(names if field in names else (field, *names)):
                if "{n}" in name:
                    self._numbered[header_key(name.replace("{n}", "0"))] = field
                elif header_key(name) not in mapped or field in columns.several:
                    self._ranks[header_key(name)].setdefault(field, rank)
        for field, name in mapping.items():
            self._ranks[header_key(name)][field] = -1

    def of(self, name: str) -> dict[str, int]:
        """The fields that a header may mean, each with its rank. The user's own have a rank of -1."""
        if (key := header_key(name)) in self._ignored:
            return {}
        return self._ranks.get(key) or self._ranks.get(header_key(split_unit(name)[0]), {})

    def signs_in(self, names: Sequence[str]) -> int:
        keys = {header_key(spelling) for name in names for spelling in (name, split_unit(name)[0])}
        return sum(keys.issuperset(map(header_key, sign)) for sign in self.columns.signs)

    def candidates(self, names: Sequence[str]) -> dict[str, list[tuple[int, int]]]:
        """For each field, the rank and position of the headers that may mean it, best first."""
        found: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for at, name in enumerate(names):
            for field, rank in self.of(name).items():
                found[field].append((rank, at))
        return {field: sorted(columns) for field, columns in found.items()}

    def groups(self, names: Sequence[str]) -> list[dict[str, int]]:
        """For each number in the numbered headers, the position of each of its fields."""
        groups: dict[int, dict[str, int]] = defaultdict(dict)
        for at, name in enumerate(names if self._numbered else ()):
            number = re.search(r"\d{1,6}", name)
            if number and (field := self._numbered.get(header_key(name.replace(number[0], "0", 1)))):
                groups[int(number[0])][field] = at
        return [groups[number] for number in sorted(groups)]
