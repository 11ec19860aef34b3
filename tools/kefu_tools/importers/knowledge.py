"""Import help articles and FAQ tables, from files, folders and the shop's site."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from kefu_tools.contract.errors import DataError
from kefu_tools.importers import documents, tables
from kefu_tools.importers.audience import withholding_notice
from kefu_tools.importers.faq import read_faq
from kefu_tools.importers.report import ImportReport, Progress, no_progress
from kefu_tools.importers.sections import passages_of, some_of, tidy
from kefu_tools.knowledge.base import Knowledge
from kefu_tools.knowledge.demo import DEMO_ORIGIN
from kefu_tools.knowledge.passages import Passage

_SUFFIXES = (*documents.SUFFIXES, *tables.SUFFIXES)


def _is_address(source: Path | str) -> bool:
    return isinstance(source, str) and bool(re.match("https?://", source, re.IGNORECASE))


def _refuse_folder(error: OSError) -> None:
    # Passing over it would remove its articles, as if they had been deleted.
    raise DataError(f"Cannot read {error.filename}: {error.strerror}.")


def _inside(folder: Path) -> Iterator[Path]:
    """Its files, less the hidden ones and Office's lock files."""
    for parent, folders, files in os.walk(folder, onerror=_refuse_folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith((".", "~$")))


def _find(paths: Sequence[Path], known: Mapping[str, str], warnings: list[str]) -> dict[Path, str]:
    """Each file, with the name to cite it by."""
    found: dict[Path, str] = {}
    for path in paths:
        if path.is_dir():
            inside = list(_inside(path))
            found |= {file: file.relative_to(path).as_posix() for file in inside if file.suffix.lower() in _SUFFIXES}
            if others := [file.name for file in inside if file not in found]:
                warnings.append(f"{path}: passed over {some_of(others)}, of types that cannot be read.")
        elif not path.exists():
            raise DataError(f"There is no file or folder {path}.")
        elif path.suffix.lower() not in _SUFFIXES:
            raise DataError(f"{path} is not of a type that can be read: {', '.join(_SUFFIXES)}.")
        else:
            found.setdefault(path, known.get(_origin(path), path.name))
    return found


def _origin(file: Path) -> str:
    """A linked file belongs to the folder that it was found in."""
    return str(file.parent.resolve() / file.name).encode(errors="backslashreplace").decode()


def _read(
    path: Path, name: str, mapping: Mapping[str, str] | None, encoding: str | None, report: ImportReport
) -> list[Passage]:
    if notice := withholding_notice([*Path(name).parent.parts, Path(name).stem]):
        report.warnings.append(f'{path} was left out, as its name or folder marks it "{notice}".')
        return []
    if path.suffix.lower() in tables.SUFFIXES:
        return read_faq(path, name, report, mapping, encoding)
    return passages_of(documents.read_document(path, encoding, report), name)


def _calibration(knowledge: Knowledge) -> Iterator[str]:
    for language, threshold in knowledge.thresholds().items():
        why = f"calibrated on {threshold.questions:,} example questions" if threshold.questions else "the default"
        yield f"Search threshold ({language}): {threshold.score:.2f}, {why}."


def _outdated(
    known: Mapping[str, str], read: Mapping[str, list[Passage]], folders: list[Path], warnings: list[str]
) -> Iterator[str]:
    """The origins that this import supersedes: deleted files, moved files, and the demo."""
    names = {passages[0].file for passages in read.values() if passages}
    for origin, name in known.items():
        if origin == DEMO_ORIGIN:
            if names:
                warnings.append("The demo shop's articles are removed, so that they cannot contradict yours.")
                yield origin
        elif origin not in read and not _is_address(origin):
            deleted = not Path(origin).exists()
            if deleted and (name in names or any(map(Path(origin).is_relative_to, folders))):
                yield origin
            elif name in names:
                warnings.append(
                    f"{origin} was imported before under the same name, and stays. Delete it to replace it."
                )


def import_knowledge(
    knowledge: Knowledge,
    paths: Sequence[Path | str],
    *,
    mapping: Mapping[str, str] | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> ImportReport:
    """Import files, folders, and the addresses of help centres or sitemaps. All or nothing: raises DataError.

    A file or an address replaces its earlier passages, and a folder drops the files that it no longer has.
    """
    progress, known = progress or no_progress, knowledge.files()
    local = [Path(path) for path in paths if not _is_address(path)]
    reading = ImportReport("files")
    warnings = reading.warnings
    found = _find(local, known, warnings)
    read: dict[str, list[Passage]] = {}
    for done, (path, name) in enumerate(found.items(), 1):
        read[_origin(path)] = _read(path, tidy(name), mapping, encoding, reading)
        progress("Reading", done, len(found))
    for address in map(str, filter(_is_address, paths)):
        from kefu_tools.importers.sites import read_site

        read[address.rstrip("/")] = read_site(address, reading, progress)
    outdated = list(_outdated(known, read, [path.resolve() for path in local if path.is_dir()], warnings))
    if not any(read.values()) and not outdated and not read.keys() & known:
        cause = warnings[-1] if read else f"It has no file of these types: {', '.join(_SUFFIXES)}."
        raise DataError(f"Nothing to import from {', '.join(map(str, paths))}. {cause}")
    report = knowledge.replace(dict.fromkeys(outdated, ()) | read, dry_run=dry_run, progress=progress)
    report.warnings += warnings
    report.notes += [*reading.notes, *(() if dry_run else _calibration(knowledge))]
    return report
