"""A copy of a home, taken while it is in use."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL

from kefu.home import Home
from kefu_tools.contract.errors import SettingsError, UnavailableError
from kefu_tools.store.restores import IS_A_BACKUP, RESTORED

DUMP = "kefu.dump"
_FILES = ("kefu.toml", "token-secret")


def back_up(home: Home, folder: Path) -> None:
    """The folder appears only once it is whole, and only its owner may read it."""
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise SettingsError(f"{folder} already exists. Name a new or empty folder for the backup.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as scratch:
            copy = Path(scratch, "backup")
            copy.mkdir(mode=0o700)
            if path := home.database.path:
                _copy_sqlite({"checkpoints.db": path.with_name("checkpoints.db"), "kefu.db": path}, copy)
                _mark_as_backup(copy / "kefu.db")
            else:
                _dump_postgres(home.database.engine.url, copy / DUMP)
            for name in _FILES:
                if (home.settings.home / name).exists():
                    shutil.copy2(home.settings.home / name, copy)
            copy.rename(folder)
    except (OSError, sqlite3.Error) as error:
        raise UnavailableError(f"Cannot back up to {folder}: {getattr(error, 'strerror', None) or error}.") from error


def _copy_sqlite(sources: dict[str, Path], folder: Path) -> None:
    with ExitStack() as stack:
        snapshots = {}
        # Both are pinned before either is copied, in this order, so the ledger is never older than the conversations.
        for name, path in sources.items():
            if path.exists():
                snapshots[name] = stack.enter_context(closing(sqlite3.connect(path, timeout=60)))
                snapshots[name].execute("BEGIN").execute("SELECT count(*) FROM sqlite_master").fetchall()
        for name, snapshot in snapshots.items():
            with closing(sqlite3.connect(folder / name)) as copy:
                snapshot.backup(copy)


def _mark_as_backup(path: Path) -> None:
    """So that whoever opens the copy knows that its ledger may be out of date."""
    with closing(sqlite3.connect(path)) as copy, copy:
        copy.execute("INSERT OR REPLACE INTO flags (name, value) VALUES (?, ?)", (RESTORED, IS_A_BACKUP))


def _dump_postgres(url: URL, path: Path) -> None:
    if not (program := shutil.which("pg_dump")):
        raise SettingsError("A backup of PostgreSQL needs pg_dump, from PostgreSQL's client programs.")
    # Other users of the machine can read a command line.
    address = URL.create("postgresql", url.username, None, url.host, url.port, url.database, url.query)
    environment = os.environ | ({"PGPASSWORD": url.password} if url.password else {})
    command = [program, "--format=custom", "--no-password", f"--file={path}", f"--dbname={address}"]
    dump = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if dump.returncode:
        raise UnavailableError(f"pg_dump failed: {' '.join(dump.stderr.split())}")
