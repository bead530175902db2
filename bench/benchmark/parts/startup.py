"""How long the command takes to do next to nothing."""

from collections.abc import Iterator

from ..bench import Bench
from ..figure import Figure, expect, ratio
from ..programs import JAVA, run, seconds
from ..varve import fresh
from ..workload import PROPERTIES

RUNS = 21


def measure(bench: Bench) -> Iterator[Figure]:
    varve = bench.varve()
    with varve.entity({"title": fresh("customer"), "properties": PROPERTIES}):
        expect("whether the apply is listed", "apply" in varve.run("jobs"), True)
        pairs = [
            (1000 * seconds(lambda: varve.run("jobs")), 1000 * seconds(lambda: run([JAVA, "-version"])))
            for _ in range(RUNS)
        ]
    yield ratio("`varve jobs`, to `java -version`", pairs, 10, "ms")
