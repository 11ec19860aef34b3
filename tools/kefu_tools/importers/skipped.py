"""The rows that `--skip-bad-rows` leaves out, kept so that they can be mended and imported.

A row with no order number also costs the order above it, since it may be part of that order. A file that is cut off,
has an unclosed quote or has no usable row is still refused. `kefu erase` removes a customer's rows from these files.
"""

import csv
import json
import sqlite3
from pathlib import Path

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.rows import Row, clean
from kefu_tools.store.export import csv_cell

CAUSE_HEADER = "Why kefu skipped it"


class Skipped:
    """One bad row costs its whole order or parcel, whose other rows would be misread without it."""

    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._scratch = scratch
        self._tables: dict[str, dict[tuple[str, int], None]] = {}
        scratch.execute("CREATE TABLE rows (key TEXT, place TEXT, cells TEXT)")
        scratch.execute("CREATE TABLE causes (key TEXT PRIMARY KEY, cause TEXT)")

    def keep(self, key: str, row: Row) -> None:
        """Any row may turn out to be a bad one's sibling. A cell is kept under its header and that header's count."""
        names = [*row.header.names, *[""] * (len(row.cells) - len(row.header.names))]
        seen: dict[str, int] = {}
        cells = []
        for at, name in enumerate(names):
            seen[name] = seen.get(name, 0) + 1
            if name != CAUSE_HEADER:
                cells.append((name, seen[name], row.cells[at] if at < len(row.cells) else ""))
        self._tables.setdefault(row.header.place, {}).update(dict.fromkeys(cell[:2] for cell in cells))
        self._scratch.execute("INSERT INTO rows VALUES (?, ?, ?)", (key, row.header.place, json.dumps(cells)))

    def add(self, key: str, error: DataError) -> None:
        self._scratch.execute("INSERT OR IGNORE INTO causes VALUES (?, ?)", (key, str(error)))

    def __contains__(self, key: str) -> bool:
        return self._scratch.execute("SELECT 1 FROM causes WHERE key = ?", (key,)).fetchone() is not None

    def __len__(self) -> int:
        count: int = self._scratch.execute("SELECT count(*) FROM causes").fetchone()[0]
        return count

    def causes(self, limit: int) -> list[str]:
        query = "SELECT cause FROM causes GROUP BY cause ORDER BY min(rowid) LIMIT ?"
        return [cause for (cause,) in self._scratch.execute(query, (limit,))]

    def write(self, folder: Path) -> list[Path]:
        """A file for each table that had bad rows, under its own headers. No earlier file is replaced."""
        written = []
        query = "SELECT cause, cells FROM rows JOIN causes USING (key) WHERE place = ? ORDER BY rows.rowid"
        try:
            for place, columns in self._tables.items():
                if self._scratch.execute(query, (place,)).fetchone() is None:
                    continue
                folder.mkdir(parents=True, exist_ok=True)
                number = 1
                while (path := folder / f"skipped-{number}.csv").exists():
                    number += 1
                with path.open("x", encoding="utf-8-sig", errors="replace", newline="") as file:
                    writer = csv.writer(file)
                    writer.writerow(map(csv_cell, (CAUSE_HEADER, *(name for name, _ in columns))))
                    for cause, cells in self._scratch.execute(query, (place,)):
                        texts = {(name, nth): clean(text) for name, nth, text in json.loads(cells)}
                        writer.writerow(map(csv_cell, (cause, *(texts.get(column, "") for column in columns))))
                written.append(path)
        except OSError as error:
            raise DataError(f"Nothing was imported, as {folder} cannot take the skipped rows: {error}.") from error
        return written
