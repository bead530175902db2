"""Varve beside a hand-written loader and a dbt-style snapshot, on one database."""

from collections.abc import Iterator

from ..baselines import baseline
from ..bench import Bench
from ..figure import Figure, ratio
from ..varve import Varve, fresh, streamed
from ..workload import BATCHES, PROPERTIES, Workload

Times = tuple[float, float, float]
"""Of the first load, the next day and the events."""


def by_hand(varve: Varve, work: Workload) -> Times:
    with baseline(varve.database, "snapshot") as snapshot:
        snapshot.first(work.first_day())
        next_day = snapshot.next(work.second_day())
        # It has no SCD1, so a new phone starts a version too.
        snapshot.expect_versions(work.versions_after_second_day() + len(range(1, work.rows + 1, 50)))
    with baseline(varve.database, "loader") as loader:
        first = loader.first(work.first_day())
        loader.next(work.second_day())
        batch = loader.next(work.movers())
        loader.expect_versions(work.versions_after_second_day() + work.batch)
    return first, next_day, batch * BATCHES


def by_varve(varve: Varve, work: Workload) -> Times:
    count = work.batch * BATCHES
    with varve.entity(streamed(fresh("customer"), PROPERTIES)) as entity:
        first = varve.timed_load(entity, work.first_day(), 1)
        next_day = varve.timed_load(entity, work.second_day(), 2)
        varve.expect_versions(entity, work.versions_after_second_day())
        events = varve.timed_events(entity, work.events(0, count))
        varve.expect_versions(entity, work.versions_after_second_day() + count)
    return first, next_day, events


def measure(bench: Bench) -> Iterator[Figure]:
    varve, work = bench.varve(), bench.workload()
    rounds = bench.repeat(lambda: (by_hand(varve, work), by_varve(varve, work)))
    targets = [
        ("first load, to the loader's", 1.2),
        ("next day's export, to the snapshot's", 0.85),
        (f"{work.batch * BATCHES:,} events, to the loader's batches", 0.4),
    ]
    for step, (name, most) in enumerate(targets):
        yield ratio(name, [(mine[step], theirs[step]) for theirs, mine in rounds], most)
