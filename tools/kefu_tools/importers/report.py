"""What an import tells its caller, while it runs and when it ends."""

from collections.abc import Callable
from dataclasses import dataclass, field

Progress = Callable[[str, int, int], None]
"""Called now and then with what is being worked on, such as a file's name, how much is done, and how much there is."""


def no_progress(label: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


@dataclass
class ImportReport:
    """`noun` is what was counted, in the plural. After a dry run, the counts say what an import would do.

    `notes` say how each file was read.
    """

    noun: str
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    dry_run: bool = False
    warnings: list[str] = field(default_factory=list)
    skipped: int = 0
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        counts = f"{self.added:,} added, {self.updated:,} updated, {self.unchanged:,} unchanged"
        removed = f", {self.removed:,} removed" if self.removed else ""
        counts += f", {self.skipped:,} skipped" if self.skipped else ""
        return f"{self.noun.capitalize()}: {counts}{removed}.{' Dry run: nothing was saved.' if self.dry_run else ''}"
