"""Nine expressions over whole columns: Varve's kernels under JMH, and pandas with Arrow strings."""

import json
import random
import shutil
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from ..bench import Bench
from ..figure import Figure, expect, ratio
from ..programs import JAVA, ROOT, maven, run

HOME = ROOT / "bench"
EXPRESSIONS = HOME / "expressions.txt"
COLUMNS = ["first_name", "last_name", "name", "order_id", "product_id", "code", "tags", "amount", "ordered_at"]
FIRST_NAMES = ["Mara", "Jonas", "Ines", "Amélie", "Piotr", "Olivia", "Noah", "Sofia", "Luca", "Hannah"]
LAST_NAMES = ["Keller", "Frei", "Rossi", "Müller", "Nowak", "Smith", "Dubois", "Silva", "Lindqvist", "Brown"]
TAGS = ["new", "sale", "gift", "bulk", "fragile", "organic"]


def one_row(dice: random.Random) -> list[str]:
    first, last = dice.choice(FIRST_NAMES), dice.choice(LAST_NAMES)
    return [
        first,
        last,
        f"{first} {last}",
        str(dice.randrange(10**7)),
        str(dice.randrange(10**5)),
        f"AB-{dice.randrange(10**4):04}-{dice.randrange(100):02}",
        ";".join(dice.sample(TAGS, 3)),
        # Never a tie, which pandas's floats and Varve's decimals round differently.
        f"{dice.randrange(50_000)}.{dice.randrange(1000):03}{dice.randrange(1, 10)}",
        str(datetime(2020, 1, 1) + timedelta(seconds=dice.randrange(2 * 10**8))),
    ]


def write_table(file: Path, rows: int) -> Path:
    dice = random.Random(1)
    with file.open("w", encoding="utf-8") as table:
        print(*COLUMNS, sep="\t", file=table)
        table.writelines("\t".join(one_row(dice)) + "\n" for _ in range(rows))
    return file


def python_with_pandas() -> Path:
    prefix = HOME / "target/pandas"
    if not (prefix / "bin/python").exists():
        run(["micromamba", "create", "--yes", "--prefix", prefix, "--channel", "conda-forge", "pandas", "pyarrow"])
    return prefix / "bin/python"


def by_pandas(python: Path, table: Path, results: Path) -> list[float]:
    return [float(line) for line in run([python, "-B", HOME / "with_pandas.py", EXPRESSIONS, table, results]).split()]


def by_varve(table: Path, results: Path, count: int) -> list[float]:
    # A build by bin/varve deletes JMH's list of benchmarks, which only compiling brings back.
    shutil.rmtree(HOME / "target/classes", ignore_errors=True)
    maven("-f", ROOT / "pom.xml", "-Pbench", "--projects=bench", "--also-make", "package")
    scores = results / "jmh.json"
    lines = ",".join(map(str, range(count)))
    parameters = {"expressions": EXPRESSIONS, "table": table, "results": results, "line": lines}
    run(
        [
            *(JAVA, "-cp", f"{HOME}/target/classes:{HOME}/target/dependency/*", "org.openjdk.jmh.Main"),
            *("-foe", "true", "-rf", "json", "-rff", scores),
            *(word for name, value in parameters.items() for word in ("-p", f"{name}={value}")),
        ]
    )
    return [float(score["primaryMetric"]["score"]) for score in json.loads(scores.read_text())]


def measure(bench: Bench) -> Iterator[Figure]:
    expressions = EXPRESSIONS.read_text().splitlines()
    table = write_table(bench.folder / "columns.tsv", bench.rows)
    theirs = by_pandas(bench.pandas or python_with_pandas(), table, bench.folder)
    mine = by_varve(table, bench.folder, len(expressions))
    for line, expression in enumerate(expressions):
        varve = (bench.folder / f"varve-{line}.txt").read_text("utf-8").splitlines()
        pandas = (bench.folder / f"pandas-{line}.txt").read_text("utf-8").splitlines()
        expect(f"rows of {expression}", (len(varve), len(pandas)), (bench.rows, bench.rows))
        expect(f"differences in {expression}", [pair for pair in zip(varve, pandas) if pair[0] != pair[1]][:3], [])
        yield ratio(f"`` {expression} ``", [(mine[line], theirs[line])], None, "ms")
    yield ratio("the nine expressions together, to pandas", [(sum(mine), sum(theirs))], 0.5, "ms")
