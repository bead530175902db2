"""From a commit in a captured database to the version that a query sees."""

import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from ..baselines import baseline
from ..bench import Bench
from ..database import Database
from ..figure import Figure, expect
from ..varve import Varve, Yaml, fresh
from ..workload import PROPERTIES

COMMITS_A_SECOND = 100
CHANGES_A_COMMIT = 10
RATE = COMMITS_A_SECOND * CHANGES_A_COMMIT
WARM_UP = 5 * COMMITS_A_SECOND
COMMITS = WARM_UP + 30 * COMMITS_A_SECOND


def source(varve: Varve, shop: Database) -> Yaml:
    (varve.data / "secrets/shop").write_text(shop.password)
    login = dict(host="127.0.0.1", port=shop.port, database=shop.name, user=shop.user, password_secret="shop")
    return {"name": "shop", "postgres": login}


def commits_and_sightings(varve: Varve, shop: Database, entity: str, rows: int) -> tuple[list[float], list[float]]:
    """Both databases are on one server, and so have one clock."""
    plan = f"{COMMITS}, {CHANGES_A_COMMIT}, {rows}"
    with ThreadPoolExecutor() as pool:
        view = f"CREATE TEMPORARY VIEW watched AS TABLE cor.cor_en_{entity}"
        seen = pool.submit(varve.database.sql, view, f"CALL bench.watch({plan}, NULL)")
        committed = shop.sql(f"CALL bench.change({COMMITS_A_SECOND}, {plan}, NULL)")
        return times(committed), times(seen.result())


def times(array: str) -> list[float]:
    return [float(time) for time in array.strip("{}").split(",")][WARM_UP:]


def measure(bench: Bench) -> Iterator[Figure]:
    varve, work = bench.varve(), bench.workload()
    with baseline(varve.database, "snapshot") as snapshot:
        snapshot.first(work.first_day())
        limit = snapshot.next(work.second_day())

    with varve.database.sibling("shop") as shop:
        for database in (shop, varve.database):
            database.script("freshness")
        shop.script("shop", source=work.first_day())
        imports = [{"name": "live", "source": "shop", "from": "public.customer"}]
        model: Yaml = {"title": fresh("customer"), "properties": PROPERTIES, "imports": imports}
        with varve.entity(model, source(varve, shop)) as entity:
            varve.wait()
            varve.expect_versions(entity, work.rows)
            varve.database.sql("CHECKPOINT")
            committed, seen = commits_and_sightings(varve, shop, entity, work.rows)
            varve.expect_versions(entity, work.rows + COMMITS * CHANGES_A_COMMIT)

    rate = (len(committed) - 1) * CHANGES_A_COMMIT / (committed[-1] - committed[0])
    expect(f"whether {rate:.0f} changes a second is the planned rate", rate > 0.98 * RATE, True)
    percentiles = statistics.quantiles((end - start for start, end in zip(committed, seen, strict=True)), n=100)
    yield Figure(
        f"freshness at {RATE:,} changes a second",
        f"median {percentiles[49]:.2f} s, 99th percentile {percentiles[98]:.2f} s",
        f"99th under a snapshot run, {limit:.2f} s",
        percentiles[98] < limit,
    )
