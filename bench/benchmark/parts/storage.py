"""What a month of unchanged full exports leaves in the database."""

from collections.abc import Iterator

from ..bench import Bench
from ..database import Database
from ..figure import Figure, expect
from ..varve import fresh
from ..workload import PROPERTIES

EXPORTS = 30


def megabytes(database: Database) -> float:
    """After a plain VACUUM, as autovacuum would leave it: uploads pass through the database."""
    database.sql("VACUUM")
    return database.number("SELECT pg_database_size(current_database())") / 1e6


def measure(bench: Bench) -> Iterator[Figure]:
    varve, work = bench.varve(), bench.workload()
    empty = megabytes(varve.database)
    with varve.entity({"title": fresh("customer"), "properties": PROPERTIES}) as entity:
        varve.load(entity, work.first_day(), 1, "--clear")
        before = megabytes(varve.database)
        for day in range(2, 2 + EXPORTS):
            varve.load(entity, work.first_day(), day, "--clear")
        after = megabytes(varve.database)
        varve.expect_versions(entity, work.rows)
        read = varve.database.number(f"SELECT sum(read) FROM cor.load_log WHERE entity = '{entity}'")
        expect("rows read", read, (1 + EXPORTS) * work.rows)
    share = (after - before) / (before - empty)
    measured = f"{share:.2%} ({after - before:.1f} MB on {before - empty:.0f} MB)"
    yield Figure(f"storage that {EXPORTS} unchanged exports add", measured, "under 5%", share < 0.05)
