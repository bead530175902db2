"""Changes to one of two entities, on their way into a third that merges them."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from ..bench import Bench
from ..figure import Figure, ratio
from ..varve import Varve, Yaml, fresh
from ..workload import PROPERTIES, Workload

TIMES = 10
BATCHES = 7
MERGED: list[Yaml] = [PROPERTIES[0], {"name": "email"}, {"name": "street"}, {"name": "city"}]


@dataclass(frozen=True)
class Batch:
    """One file of changes, in seconds."""

    own_load: float
    """From when its job was queued until the input's table has it."""
    onward: float
    """From then until the merged entity's table has it."""


def merging(name: str, crm: str, erp: str) -> Yaml:
    mappings = {column: {"expression": f"`{column}`.fillna(`erp.{column}`)"} for column in ("id", "email", "city")}
    join = {"from": erp, "as": "erp", "left": "id", "right": "id", "type": "full"}
    reads = {"name": "merged", "source": "core", "from": crm, "joins": [join], "mappings": mappings}
    return {"title": name, "properties": MERGED, "imports": [reads]}


def last_commit(entity: str) -> str:
    return f"(SELECT max(since) FROM cor.table_state s JOIN stg.entity e ON e.id = s.entity WHERE slug = '{entity}')"


def one_batch(varve: Varve, work: Workload, crm: str, merged: str, day: int) -> Batch:
    file = work.scattered(day)
    varve.database.sql("CHECKPOINT")
    varve.load(crm, file, day)
    varve.wait()
    queued = f"(SELECT max(created_at) FROM model.job WHERE entity = '{crm}')"
    spans = varve.database.sql(
        f"""SELECT extract(epoch FROM {last_commit(crm)} - {queued}),
                   extract(epoch FROM {last_commit(merged)} - {last_commit(crm)})"""
    )
    return Batch(*map(float, spans.split("|")))


def one_size(varve: Varve, work: Workload) -> tuple[list[Batch], float, float]:
    """The batches, the seconds of the first input's first load, and those of the merged entity's first fill."""
    crm, erp, merged = fresh("crm"), fresh("erp"), fresh("customer")
    with varve.entity({"title": crm, "properties": PROPERTIES}), varve.entity({"title": erp, "properties": MERGED}):
        first_load = varve.timed_load(crm, work.first_day(), 1)
        varve.load(erp, work.first_day(), 1)
        with varve.entity(merging(merged, crm, erp), {"name": "core", "entities": {}}):
            fill = varve.database.timed(varve.wait)
            batches = [one_batch(varve, work, crm, merged, day) for day in range(2, 3 + BATCHES)]
            varve.expect_versions(merged, work.rows + len(batches) * work.batch)
    return batches[1:], first_load, fill


def measure(bench: Bench) -> Iterator[Figure]:
    small, large = bench.workload(), bench.workload(TIMES)
    changes = f"reading entities: {small.batch:,} changes"
    batches, first_load, fill = one_size(bench.varve(), small)
    yield ratio(f"{changes} from their commit on, to their own load", [(b.onward, b.own_load) for b in batches], 2)
    whole = [(b.own_load + b.onward, b.own_load) for b in batches]
    yield ratio(f"{changes} with their own load, to that alone", whole, None)
    yield ratio("reading entities: the first fill, to one input's first load", [(fill, first_load)], None)
    large_batches, _, _ = one_size(bench.varve(), large)
    large.first_day().unlink()
    onward = [statistics.median(b.onward for b in some) for some in (large_batches, batches)]
    yield ratio(f"{changes} at {large.rows:,} rows, to {small.rows:,}", [(onward[0], onward[1])], 2)
