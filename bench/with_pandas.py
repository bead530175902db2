"""Prints the milliseconds that pandas takes for each expression, and writes its results.

Usage: python with_pandas.py EXPRESSIONS TABLE RESULTS
"""

import re
import statistics
import sys
import timeit
from functools import partial
from pathlib import Path

import pandas as pd

TEXT = pd.StringDtype("pyarrow")


def evaluate(expression: str, table: pd.DataFrame) -> pd.Series:
    """From text to text, as in Varve, where `round` reads text as a number by itself."""
    code = re.sub(r"`(\w+)`", r"table['\1']", expression).replace(".round(", ".astype('float64').round(")
    return eval(code, {"table": table}).astype(TEXT)


def main(expressions: Path, file: Path, results: Path) -> None:
    table = pd.read_csv(file, sep="\t", dtype=TEXT)
    for line, expression in enumerate(expressions.read_text().splitlines()):
        (results / f"pandas-{line}.txt").write_text("\n".join(evaluate(expression, table)), "utf-8")
        print(1000 * statistics.median(timeit.repeat(partial(evaluate, expression, table), number=1, repeat=3)))


main(*map(Path, sys.argv[1:]))
