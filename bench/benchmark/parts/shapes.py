"""Models and data that are harder than the plain table."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from ..bench import Bench
from ..figure import Figure, expect, ratio
from ..varve import Yaml, fresh, streamed
from ..workload import PROPERTIES

PAIRS_OF_BATCHES = 5
IDLE_ENTITIES = 200
IDLE_SECONDS = 20
SETTLING_SECONDS = 10

# Fields of /proc/PID/stat, counted from the one after the name.
PARENT = 1
OWN_TICKS = slice(11, 13)
OWN_AND_CHILDRENS_TICKS = slice(11, 15)

DERIVED: list[Yaml] = [
    {"name": "loud_name", "scd": 1, "expression": "`name`.str.upper()"},
    {"name": "domain", "scd": 1, "expression": "`email`.str.split('@').str[1]"},
    {"name": "place", "expression": '`zip` + " " + `city`'},
]


def hot_key(bench: Bench) -> Figure:
    """Each observation of the hot key has started a version."""
    varve, work = bench.varve(), bench.workload()
    observations = work.rows // 10
    with varve.entity(streamed(fresh("customer"), PROPERTIES)) as entity:
        varve.load(entity, work.first_day(), 1)
        varve.timed_events(entity, work.events(0, observations, hot=observations))
        pairs = []
        end = observations + 2 * PAIRS_OF_BATCHES * work.batch
        for first in range(observations, end, 2 * work.batch):
            plain = varve.timed_events(entity, work.events(first, work.batch))
            touching = varve.timed_events(entity, work.events(first + work.batch, work.batch, hot=1))
            pairs.append((touching, plain))
        varve.expect_versions(entity, work.rows + end)
        varve.expect_versions(entity, 1 + observations + PAIRS_OF_BATCHES, "id = 1")
    return ratio(f"a batch that touches a key with {observations:,} observations, to one that doesn't", pairs, 2)


def rich_load(bench: Bench) -> Figure:
    varve, work = bench.varve(), bench.workload()
    countries = bench.folder / "countries.csv"
    countries.write_text("code,name\nCH,Switzerland\nFR,France\nPT,Portugal\nPL,Poland\nGB,United Kingdom\n")

    def one_round(parent: str) -> tuple[float, float]:
        with varve.entity({"title": fresh("plain"), "properties": PROPERTIES}) as entity:
            plain = varve.timed_load(entity, work.first_day(), 1)
            varve.expect_versions(entity, work.rows)
        relationships = [{"to": parent, "via": ["country"]}]
        model: Yaml = {"title": fresh("rich"), "properties": PROPERTIES + DERIVED, "relationships": relationships}
        with varve.entity(model) as entity:
            rich = varve.timed_load(entity, work.first_day(), 1, "--clear")
            derived = "loud_name = upper(name) AND domain = 'example.com' AND place = zip || ' ' || city"
            varve.expect_versions(entity, work.rows, f"{parent}_sk <> -1 AND {derived}")
        return rich, plain

    properties: list[Yaml] = [{"name": "code", "key": True}, {"name": "name"}]
    with varve.entity({"title": fresh("country"), "properties": properties}) as country:
        varve.load(country, countries, 1)
        pairs = bench.repeat(lambda: one_round(country))
    return ratio("first load with clear, three expressions and a relationship, to a plain one", pairs, 1.6)


def statuses(pattern: str) -> Iterator[tuple[int, str, list[str]]]:
    """The id, the name and the further fields of each process or thread."""
    for file in Path("/proc").glob(f"{pattern}/stat"):
        try:
            name, _, fields = file.read_text().rpartition(")")
        except OSError:
            continue  # it has just ended
        yield int(file.parent.name), name, fields.split()


def cpu_seconds(java: int, postgres: int) -> float:
    """Without the JIT compiler, which goes on for minutes after a start and then rests."""
    ticks = sum(
        sum(map(int, fields[OWN_AND_CHILDRENS_TICKS]))
        for process, _, fields in statuses("[0-9]*")
        if process in (java, postgres) or int(fields[PARENT]) == postgres
    )
    compiling = sum(
        sum(map(int, fields[OWN_TICKS])) for _, name, fields in statuses(f"{java}/task/*") if "CompilerThre" in name
    )
    return (ticks - compiling) / os.sysconf("SC_CLK_TCK")


def idle_share(bench: Bench) -> float:
    """Of one core, for Varve, Kafka and PostgreSQL together."""
    assert bench.server is not None
    java = bench.server.process.pid
    postgres = int((bench.data / "postgres/data/postmaster.pid").read_text().split()[0])
    time.sleep(SETTLING_SECONDS)
    before = cpu_seconds(java, postgres)
    time.sleep(IDLE_SECONDS)
    return (cpu_seconds(java, postgres) - before) / IDLE_SECONDS


def idle_entities(bench: Bench) -> Figure:
    """Each reads a topic of its own and has loaded an event. The server is a new one, with nothing left to tidy."""
    bench.discard_server()
    varve, work = bench.varve(), bench.workload()
    without = idle_share(bench)
    entities = [f"idle_{number}" for number in range(IDLE_ENTITIES)]
    for entity in entities:
        varve.produce(entity, work.events(0, 1))
    varve.apply([streamed(entity, PROPERTIES) for entity in entities])
    varve.wait()
    loaded = varve.database.number("SELECT count(DISTINCT entity) FROM cor.load_log WHERE inserted > 0 AND read = 1")
    expect("entities that loaded their event", loaded, IDLE_ENTITIES)
    share = idle_share(bench)
    bench.discard_server()
    return Figure(
        f"CPU of {IDLE_ENTITIES} idle entities",
        f"{share - without:.1%} of a core ({share:.1%} against {without:.1%} with none)",
        "under 2%",
        share - without < 0.02,
    )


def measure(bench: Bench) -> Iterator[Figure]:
    yield hot_key(bench)
    yield rich_load(bench)
    yield idle_entities(bench)
