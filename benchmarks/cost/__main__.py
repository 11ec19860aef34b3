"""Measure kefu's costs beside the stock agents, print a table, and exit with 1 if a target is missed."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.cost.rows import HEADING, Row
from benchmarks.cost.server import scripted_server
from kefu_tools.contract.errors import KefuError

PARTS = ("calls", "cpu", "growth", "stock-growth", "savers", "waiting", "lookup", "startup")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.cost", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, help="the parts to run")
    parser.add_argument("--rounds", type=int, default=150, help="turns by each contender, for cpu")
    parser.add_argument("--orders", type=int, default=1_000_000, help="the large shop's size, for lookup")
    parser.add_argument("--turns", type=int, default=1000, help="how many wait at once, for waiting")
    return parser.parse_args()


def _parts(options: argparse.Namespace, url: str) -> dict[str, Callable[[Path], Iterator[Row]]]:
    # Imported here, since the server's process imports this module too.
    from benchmarks.cost import lookup, startup, turns, waiting

    return {
        "calls": lambda folder: turns.calls(url, folder),
        "cpu": lambda folder: turns.cpu(url, folder, options.rounds),
        "growth": lambda folder: turns.growth(url, folder),
        "stock-growth": lambda folder: turns.stock_growth(url, folder),
        "savers": lambda folder: turns.savers(url, folder),
        "waiting": lambda folder: waiting.waiting(folder, options.turns),
        "lookup": lambda folder: lookup.lookup(folder, options.orders),
        "startup": lambda _: startup.startup(),
    }


def _measure(name: str, part: Callable[[Path], Iterator[Row]]) -> list[Row]:
    print(f"Measuring {name}…", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        try:
            return list(part(Path(folder)))
        except KefuError as error:
            return [Row(name, None, note=str(error))]


def main() -> None:
    options = _options()
    names = options.only or PARTS
    with scripted_server() as url:
        parts = _parts(options, url)
        rows = [row for name in names for row in _measure(name, parts[name])]
    print(HEADING, *rows, sep="\n")
    sys.exit(any(row.missed for row in rows))


if __name__ == "__main__":
    main()
