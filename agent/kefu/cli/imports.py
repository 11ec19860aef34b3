"""A shop's own files: `kefu import`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from kefu.cli.options import HomeOption, open_home
from kefu_tools.contract.errors import SettingsError

if TYPE_CHECKING:
    from kefu.home import Home
    from kefu_tools.importers.report import ImportReport, Progress

app = typer.Typer()
imports = typer.Typer(help="Load the shop's own files. An import is all or nothing by default.", no_args_is_help=True)
app.add_typer(imports, name="import")

Paths = Annotated[list[Path], Argument(help="Files, or folders of them.", show_default=False)]
Mapping = Annotated[
    list[str] | None, Option("--map", metavar="FIELD=HEADER", help="The column that holds a field. Repeat for more.")
]
Statuses = Annotated[
    list[str] | None, Option("--status", metavar="WORD=STATUS", help="What a status word means. Repeat for more.")
]
Encoding = Annotated[str | None, Option("--encoding", help="The files' text encoding, such as gbk. Default: detected.")]
Dates = Annotated[Literal["dmy", "mdy"] | None, Option("--dates", help="How to read 01/02/2026. Default: detected.")]
Ignore = Annotated[
    list[str] | None, Option("--ignore", metavar="HEADER", help="A column to leave out. Repeat for more.")
]
SkipBadRows = Annotated[
    bool, Option("--skip-bad-rows", help="Import the rest, and write the unusable rows to the home's skipped folder.")
]
DryRun = Annotated[bool, Option("--dry-run", help="Check the files and say what would change. Save nothing.")]


def parse_pairs(given: list[str] | None, option: str) -> dict[str, str]:
    pairs = {}
    for pair in given or ():
        name, _, value = (part.strip() for part in pair.partition("="))
        if not (name and value):
            raise SettingsError(f"{option} takes two names joined by =, not {pair}.")
        pairs[name] = value
    return pairs


@contextmanager
def _home_to_fill(folder: Path | None, dry_run: bool) -> Iterator["Home"]:
    """A new home starts empty, not as the demo. A dry run leaves none behind."""
    from kefu.home import Home
    from kefu.settings import load_settings

    settings = load_settings(home=folder)
    if dry_run and not (settings.home / "kefu.db").exists():
        with TemporaryDirectory() as scratch:
            in_scratch = settings.model_copy(update={"home": Path(scratch)})
            with Home(in_scratch, empty=True) as home:
                yield home
    else:
        with open_home(folder, empty=True) as home:
            yield home


@contextmanager
def _progress_bar() -> Iterator["Progress"]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bar

    console = Console(stderr=True)
    with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda label, done, total: bar.update(task, description=escape(label), completed=done, total=total)


def run_import(folder: Path | None, dry_run: bool, load: Callable[..., "ImportReport"]) -> None:
    from kefu_tools.importers.orders import demo_orders_left

    with _home_to_fill(folder, dry_run) as home:
        with _progress_bar() as progress:
            report = load(home, dry_run=dry_run, progress=progress)
        if not dry_run:
            home.database.set_flag("data", "own")
            home.match_demo_articles()
        if demo_orders_left(home.store):
            report.warnings.append(
                f"{home.settings.home} still holds the demo shop's orders. "
                "For a real shop, import into a new folder with --home."
            )
    for warning in report.warnings:
        typer.echo(f"Warning: {warning}", err=True)
    typer.echo("\n".join([str(report), *report.notes]))


def _records_command(name: Literal["orders", "tracking"], summary: str) -> None:
    in_currency = Option(
        help="The currency of amounts that show none. Default: the platform's, or else the shop's.",
        hidden=name == "tracking",
    )
    overwriting = Option(
        "--overwrite",
        help="Accept the file even if it gives an order an earlier status, or another customer or currency.",
        hidden=name == "tracking",
    )

    @imports.command(name, help=summary)
    def command(
        paths: Paths,
        mapping: Mapping = None,
        status: Statuses = None,
        ignore: Ignore = None,
        currency: Annotated[str | None, in_currency] = None,
        encoding: Encoding = None,
        dates: Dates = None,
        skip_bad_rows: SkipBadRows = False,
        overwrite: Annotated[bool, overwriting] = False,
        dry_run: DryRun = False,
        home: HomeOption = None,
    ) -> None:
        from kefu_tools.importers.orders import import_orders
        from kefu_tools.importers.tracking import import_tracking

        how: dict[str, Any] = {"mapping": parse_pairs(mapping, "--map"), "statuses": parse_pairs(status, "--status")}
        how |= {"ignore": ignore or (), "currency": currency, "encoding": encoding, "dates": dates}
        how["overwrite"] = overwrite

        def load(opened: "Home", **run: Any) -> "ImportReport":
            importer = import_orders if name == "orders" else import_tracking
            folder = opened.settings.home / "skipped" if skip_bad_rows else None
            return importer(opened.store, paths, skip_bad_rows=folder, **how, **run)

        run_import(home, dry_run, load)


_records_command(
    "orders", "Import orders: Taobao, JD, Douyin, Pinduoduo, Shopify, WooCommerce, Amazon, Etsy or your own."
)
_records_command("tracking", "Import parcels and their scans, for orders that are already imported.")
