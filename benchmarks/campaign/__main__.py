"""Run the campaign and print what it found. The exit status is 1 if it found anything."""

import argparse
import logging
import sys
from collections import Counter
from collections.abc import Sequence

from benchmarks.campaign.chaos import run_chaos
from benchmarks.campaign.guards import GUARDS, without
from benchmarks.campaign.kills import run_kills
from benchmarks.campaign.oracle import FAULTS, Findings
from benchmarks.campaign.own_words import run_own_words
from benchmarks.campaign.races import run_races

# Kills, rounds of races, random turns in each mode, and restarts of PostgreSQL.
FULL, SHORT = (300, 20, 10_000, 12), (36, 5, 300, 3)


def _options(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.campaign", description=__doc__)
    parser.add_argument("--short", action="store_true", help="the form that CI runs")
    parser.add_argument("--seed", type=int, default=1, help="of the random shop and model")
    parser.add_argument("--database-url", help="a PostgreSQL server, on which scratch databases are made and dropped")
    parser.add_argument("--only", choices=("kills", "races", "random", "composed", "restarts"), help="run one part")
    parser.add_argument("--without", choices=GUARDS, help="remove a guard, to see the campaign fail")
    return parser.parse_args(arguments)


def main(arguments: Sequence[str] | None = None) -> int:
    options, total = _options(arguments), Findings()
    kills, rounds, turns, restarts = SHORT if options.short else FULL
    parts = {
        "kills": lambda: run_kills(kills, options.database_url),
        "races": lambda: run_races(rounds, options.database_url),
        "random": lambda: run_chaos(turns, options.database_url, options.seed),
        "composed": lambda: run_own_words(turns, options.database_url, options.seed),
    }
    if options.database_url or options.only == "restarts":
        from benchmarks.campaign.restarts import run_restarts  # It needs the postgres extra.

        parts["restarts"] = lambda: run_restarts(restarts)
    with without(options.without):
        for name in [options.only] if options.only else parts:
            total.add(found := parts[name]())
            print(f"{name}: " + ", ".join(f"{count:,} {what}" for what, count in found.seen.items()), flush=True)
    counts = Counter(kind for kind, _ in total.faults)
    for kind in FAULTS:
        print(f"{counts[kind]:6} {kind}")
        for detail in [detail for found_kind, detail in total.faults if found_kind == kind][:3]:
            print(f"         {detail!r}")
    return 1 if total.faults else 0


if __name__ == "__main__":
    logging.getLogger("kefu").setLevel(logging.ERROR)
    sys.exit(main())
