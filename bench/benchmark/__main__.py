"""Measures Varve against its targets. Exits with 1 if one is missed or a part fails."""

import argparse
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path

from .bench import Bench
from .figure import Figure, table
from .parts import expressions, freshness, growth, mirrors, peer, ratios, reading, search, shapes, startup, storage
from .programs import ROOT

PARTS: dict[str, Callable[[Bench], Iterator[Figure]]] = {
    "ratios": ratios.measure,
    "peer": peer.measure,
    "freshness": freshness.measure,
    "storage": storage.measure,
    "startup": startup.measure,
    "shapes": shapes.measure,
    "search": search.measure,
    "growth": growth.measure,
    "mirrors": mirrors.measure,
    "reading": reading.measure,
    "expressions": expressions.measure,
}


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--rows", type=int, default=1_000_000, help="the table's size; the targets are for the default")
    parser.add_argument("--rounds", type=int, default=3, help="timed rounds, after one that warms up")
    parser.add_argument("--command", type=Path, default=ROOT / "bin/varve", help="an installed Varve's bin/varve")
    parser.add_argument("--pandas", type=Path, help="a Python with pandas and pyarrow; by default micromamba makes one")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}; choose among {', '.join(PARTS)}")
    if options.rows < 10_000 or options.rounds < 1:
        parser.error("--rows must be 10000 or more, and --rounds 1 or more")
    return options


def run_part(name: str, bench: Bench, figures: list[Figure]) -> None:
    print(f"{name}...", file=sys.stderr, flush=True)
    try:
        for figure in PARTS[name](bench):
            figures.append(figure)
            print(f"  {figure}", file=sys.stderr, flush=True)
    except Exception:
        traceback.print_exc()
        figures.append(Figure(name, "the part failed", "", met=False))
        bench.discard_server()


def main() -> int:
    options = read_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    figures: list[Figure] = []
    with tempfile.TemporaryDirectory(prefix="varve-bench-") as folder:
        bench = Bench(Path(folder), options.command.absolute(), options.rows, options.rounds, options.pandas)
        try:
            for name in options.parts or PARTS:
                run_part(name, bench, figures)
        except KeyboardInterrupt:
            figures.append(Figure("the rest", "interrupted", "", met=False))
        finally:
            print(f"\n{options.rows:,} rows\n\n{table(figures)}", flush=True)
            bench.discard_server()
    return int(any(figure.met is False for figure in figures))


sys.exit(main())
