"""`kefu import products` and `kefu import knowledge`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from kefu.cli.imports import Dates, DryRun, Encoding, Mapping, Paths, parse_pairs, run_import
from kefu.cli.options import HomeOption

if TYPE_CHECKING:
    from kefu.home import Home
    from kefu_tools.importers.report import ImportReport

app = typer.Typer()

Sources = Annotated[
    list[str], typer.Argument(help="Files, folders, or the address of a help centre or a sitemap.", show_default=False)
]


@app.command()
def products(
    paths: Paths,
    mapping: Mapping = None,
    encoding: Encoding = None,
    dates: Dates = None,
    dry_run: DryRun = False,
    home: HomeOption = None,
) -> None:
    """Import products, one row for each variant."""
    from kefu_tools.importers.products import import_products
    from kefu_tools.returns.review import after_import

    def load(opened: "Home", **run: Any) -> "ImportReport":
        shop, now, columns = opened.settings.shop, opened.store.now(), parse_pairs(mapping, "--map")
        how: dict[str, Any] = {"mapping": columns, "encoding": encoding, "dates": dates}
        report = import_products(opened.catalog, paths, shop, now, **how, **run)
        report.warnings += [] if dry_run else after_import(opened.store)
        return report

    run_import(home, dry_run, load)


@app.command()
def knowledge(
    sources: Sources,
    mapping: Mapping = None,
    encoding: Encoding = None,
    dry_run: DryRun = False,
    home: HomeOption = None,
) -> None:
    """Import Markdown, text, HTML, PDF and DOCX documents, FAQ tables, or the shop's help pages."""
    from kefu_tools.importers.knowledge import import_knowledge

    how: dict[str, Any] = {"mapping": parse_pairs(mapping, "--map"), "encoding": encoding}
    run_import(home, dry_run, lambda opened, **run: import_knowledge(opened.knowledge, sources, **how, **run))
