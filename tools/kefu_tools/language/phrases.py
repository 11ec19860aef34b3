"""kefu's own phrases, and a shop's, which are laid over them."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from kefu_tools.language.codes import BUILT_IN, TRANSLATED, Language, built_in

Table = dict[str, Any]


@dataclass(frozen=True)
class Wording:
    """One shop's phrases: for each language, a table of subjects."""

    languages: Mapping[Language, Table] = field(default_factory=dict)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Every phrasebook gives these phrases meanwhile, in this context only, so shops can share a process."""
        token = _wording.set(self)
        try:
            yield
        finally:
            _wording.reset(token)


_NONE = Wording()
_wording: ContextVar[Wording] = ContextVar("kefu_wording", default=_NONE)


def shop_languages() -> tuple[Language, ...]:
    """Those that the wording in use has a file for."""
    return tuple(_wording.get().languages)


def phrase_languages() -> tuple[Language, ...]:
    """Every language that code can write to a customer in: kefu's own, and the shop's."""
    return tuple(dict.fromkeys((*BUILT_IN, *TRANSLATED, *shop_languages())))


@cache
def _read_phrases(path: Path) -> Table:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _find(table: Any, names: list[str]) -> Any:
    """What the names lead to in nested tables, or `None`."""
    for name in names:
        if not isinstance(table, dict):
            return None
        table = table.get(name)
    return table


def _laid_over(base: Any, own: Any) -> Any:
    if not isinstance(base, dict) or not isinstance(own, dict):
        return base if own is None else own
    return {name: _laid_over(base.get(name), own.get(name)) for name in base | own}


class Phrasebook:
    """Wording in one file for each subject and language, addressed as `SUBJECT.KEY` or `SUBJECT.TABLE.KEY`."""

    def __init__(self, folder: Path, layout: str = "{language}/{subject}.toml") -> None:
        self._folder = folder
        self._layout = layout
        self._tables: dict[tuple[Language, str], Table | None] = {}

    def subjects(self, language: Language) -> dict[str, Table]:
        """kefu's own phrases in a language, with no gap filled."""
        place = Path(self._layout).parts.index(next(part for part in Path(self._layout).parts if "{subject}" in part))
        paths = sorted(self._folder.glob(self._layout.format(language=language, subject="*")))
        return {Path(path.relative_to(self._folder).parts[place]).stem: _read_phrases(path) for path in paths}

    def entry(self, language: Language, key: str) -> Any:
        """The value as it stands in the files: a string, a list or a table. Raises `KeyError` if none has it.

        Each of these is laid over the one before: kefu's English, the shop's English, kefu's translation, and the
        shop's own. Chinese has only the last two.
        """
        subject, *names = key.split(".")
        value: Any = None
        for each in dict.fromkeys((built_in(language), language)):
            for table in self.layers(each, subject):
                value = _laid_over(value, _find(table, names))
        if value is None:
            raise KeyError(key)
        return value

    def layers(self, language: Language, subject: str) -> list[Table]:
        """kefu's table for the subject in just this language, and then the shop's. Either may be missing."""
        tables = (self._table(language, subject), _wording.get().languages.get(language, {}).get(subject))
        return [table for table in tables if table]

    def __call__(self, language: Language, key: str, /, **values: object) -> str:
        return str(self.entry(language, key)).format(**values)

    def _table(self, language: Language, subject: str) -> Table | None:
        if language not in BUILT_IN and language not in TRANSLATED:
            return None
        if (language, subject) not in self._tables:
            path = self._folder / self._layout.format(language=language, subject=subject)
            self._tables[language, subject] = _read_phrases(path) if path.exists() else None
        return self._tables[language, subject]


say = Phrasebook(Path(__file__).parent.parent, "{subject}/wording/{language}.toml")
