"""A shop's own phrases: one file for each language, such as `wording/es.toml` in its home."""

import difflib
import json
import logging
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

import kefu_graphs
from kefu_tools.contract.errors import SettingsError
from kefu_tools.language import BUILT_IN, TRANSLATED, Language, Phrasebook, Wording, built_in, say
from kefu_tools.language.codes import CODE
from kefu_tools.subjects import progress_keys

Key = tuple[str, ...]

logger = logging.getLogger(__name__)

# These instruct the model, read its input or belong to the demo, and every shop in a process shares them.
_FIXED = (
    ("prompt",),
    ("review",),
    ("clauses",),
    ("answers", "own_yes"),
    ("answers", "conjunctions"),
    ("knowledge", "stop_words"),
    ("knowledge", "joiners"),
    ("products", "specs"),
    ("pages", "demo", "tries"),
)
# Keys that an earlier format had. A shop's file may still hold them, and they are skipped.
_RETIRED = {("answers", "requests"), ("lookups", "weather", "off"), ("lookups", "web", "off")}
# Keys that an earlier format had elsewhere.
_MOVED: dict[Key, Key] = {("pages", "progress", tool): tuple(key.split(".")) for tool, key in progress_keys().items()}
# Each language has these of its own: how English writes a date, or says yes, has no bearing on them.
_NOT_TRANSLATIONS = ("language", "answers")
# A shop may add entries of its own to these.
_OPEN = (("orders", "carriers"), ("people", "phrases"), ("people", "questions"))


def _flat(table: dict[str, Any], above: Key = ()) -> Iterator[tuple[Key, Any]]:
    for name, value in table.items():
        yield from _flat(value, (*above, name)) if isinstance(value, dict) else [((*above, name), value)]


@cache
def _editable(language: Language) -> dict[Key, Any]:
    """kefu's own phrases in a language, of those that a shop can set."""
    folders = (Path(kefu_graphs.__file__).with_name("wording"), Path(__file__).with_name("server") / "wording")
    phrases = (phrase for book in (say, *map(Phrasebook, folders)) for phrase in _flat(book.subjects(language)))
    return {key: value for key, value in phrases if not any(key[: len(fixed)] == fixed for fixed in _FIXED)}


def _blanks(phrase: str) -> set[str]:
    """Such as `{amount}`, as written. Raises `ValueError` for a brace that is not closed."""
    fields = (field for field in Formatter().parse(phrase) if field[1] is not None)
    return {f"{{{name}{f'!{turn}' if turn else ''}{f':{form}' if form else ''}}}" for _, name, form, turn in fields}


def _text_problem(text: object, originals: list[str]) -> str | None:
    if not isinstance(text, str):
        return "must be text in quotes"
    if not text.strip() and all(original.strip() for original in originals):
        return "is empty. Leave it out to keep kefu's phrase"
    try:
        used, offered = _blanks(text), [_blanks(original) for original in originals]
    except ValueError:
        return "has a stray { or }. Write {{ or }} for a brace"
    if unknown := used - (known := set.union(*offered)):
        return f"has {min(unknown)}, but can only have: {', '.join(sorted(known)) or 'plain text'}"
    missing = set.intersection(*offered) - used
    return f"must keep {min(missing)}" if missing else None


def _problem(key: Key, value: object) -> str | None:
    originals = [_editable(language)[key] for language in BUILT_IN if key in _editable(language)]
    if not originals and key[:-1] in _OPEN:
        originals = ["Plain text."]
    if not originals:
        near = difflib.get_close_matches(".".join(key), map(".".join, _editable("en")), n=1)
        return f"is not a phrase that a shop can set. {f'Did you mean {near[0]}? ' if near else ''}See `kefu wording`"
    if not isinstance(originals[0], list):
        return _text_problem(value, originals)
    if not isinstance(value, list) or not all(isinstance(word, str) and word.strip() for word in value):
        return "must be a list of words in quotes"
    if key[0] != "answers" and len(value) != len(originals[0]):
        return f"must have {len(originals[0])} entries"
    return None


def _read(path: Path) -> dict[str, Any]:
    if not re.match(CODE, path.stem.lower()):
        raise SettingsError(f"{path} must be named for its language's code, with no region, such as es.toml.")
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise SettingsError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, OSError) as error:
        raise SettingsError(f"Cannot read {path}: {error}") from None
    phrases = {_MOVED.get(key, key): value for key, value in _flat(table) if key not in _RETIRED}
    for key, value in phrases.items():
        if problem := _problem(key, value):
            raise SettingsError(f"In {path}, {'.'.join(key)} {problem}.")
    return _nested(phrases)


def _nested(phrases: dict[Key, Any]) -> dict[str, Any]:
    """The tables again, without any that are empty."""
    tables: dict[str, Any] = {}
    for (*above, name), value in phrases.items():
        table = tables
        for part in above:
            table = table.setdefault(part, {})
        table[name] = value
    return tables


def load_wording(home: Path) -> Wording:
    """Raises `SettingsError`, naming the file and the phrase."""
    paths = sorted((home / "wording").glob("[!.]*.[tT][oO][mM][lL]*"))
    if misnamed := next((path for path in paths if path.suffix.lower() == ".txt"), None):
        raise SettingsError(f"{misnamed} was saved as text. Rename it to {misnamed.stem}.")
    wording = Wording({path.stem.lower(): _read(path) for path in paths if path.suffix.lower() == ".toml"})
    _warn_of_untranslated_changes(wording, home / "wording")
    return wording


def _warn_of_untranslated_changes(wording: Wording, folder: Path) -> None:
    """Name the phrases that the shop has reworded in English, and that kefu's translations still say the old way."""
    english = _flat(wording.languages.get("en", {}))
    changed = [key for key, value in english if key[0] not in _NOT_TRANSLATIONS and value != _editable("en").get(key)]
    if not changed:
        return
    keys: dict[str, None] = {}
    files: dict[str, None] = {}
    for language in TRANSLATED:
        own = dict(_flat(wording.languages.get(language, {})))
        for key in changed:
            if key in _editable(language) and key not in own:
                keys[".".join(key)] = files[f"{language}.toml"] = None
    if keys:
        logger.warning(
            "%s changes %s, but other languages still get kefu's translation. Set the same in %s.",
            folder / "en.toml",
            ", ".join(keys),
            ", ".join(files),
        )


def _written(key: Key) -> str:
    return ".".join(part if re.fullmatch(r"[\w-]+", part, re.ASCII) else _quoted(part) for part in key)


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def template(language: Language) -> str:
    """Every phrase that a shop can set, as a file to start from."""
    phrases = _editable(built_in(language))
    if language in TRANSLATED:
        phrases = phrases | _editable(language)
    return "".join(f"{_written(key)} = {_quoted(value)}\n" for key, value in phrases.items())
