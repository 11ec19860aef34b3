"""kefu's own phrases, and a shop's, which are laid over them."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from kefu_tools.language.codes import Language, built_in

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


@cache
def _read_phrases(path: Path) -> Table:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _laid_over(base: Any, own: Any) -> Any:
    if not isinstance(base, dict) or not isinstance(own, dict):
        return base if own is None else own
    return {name: _laid_over(base.get(name), own.get(name)) for name in base | own}


class Phrasebook:
    """Wording in one file for each subject and language, addressed as `SUBJECT.KEY` or `SUBJECT.TABLE.KEY`."""

    def __init__(self, folder: Path, layout: str = "{language}/{subject}.toml") -> None:
        self._folder = folder
        self._layout = layout
        self._tables: dict[tuple[Language, str], Table] = {}

    def subjects(self, language: Language) -> dict[str, Table]:
        """kefu's own phrases in a built-in language."""
        place = Path(self._layout).parts.index(next(part for part in Path(self._layout).parts if "{subject}" in part))
        paths = sorted(self._folder.glob(self._layout.format(language=language, subject="*")))
        return {Path(path.relative_to(self._folder).parts[place]).stem: _read_phrases(path) for path in paths}

    def entry(self, language: Language, key: str) -> Any:
        """The value as it stands in the file: a string, a list or a table."""
        subject, *names = key.split(".")
        value: Any = self._table(built_in(language), subject)
        for each in dict.fromkeys((built_in(language), language)):
            value = _laid_over(value, _wording.get().languages.get(each, {}).get(subject))
        for name in names:
            value = value[name]
        return value

    def __call__(self, language: Language, key: str, /, **values: object) -> str:
        return str(self.entry(language, key)).format(**values)

    def _table(self, language: Language, subject: str) -> Table:
        if (language, subject) not in self._tables:
            path = self._folder / self._layout.format(language=language, subject=subject)
            self._tables[language, subject] = _read_phrases(path)
        return self._tables[language, subject]


say = Phrasebook(Path(__file__).parent.parent, "{subject}/wording/{language}.toml")
