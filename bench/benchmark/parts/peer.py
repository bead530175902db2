"""The same events through Debezium's JDBC sink, which overwrites rows and keeps no history."""

import json
from collections.abc import Iterator
from pathlib import Path

from ..bench import Bench
from ..figure import Figure, expect, ratio
from ..programs import JAVA, ROOT, maven, running, write_properties
from ..varve import Varve, Yaml, fresh, streamed
from ..workload import BATCHES, PROPERTIES, Workload

PEER = ROOT / "bench/peer"
CONVERTER = "org.apache.kafka.connect.json.JsonConverter"


def struct(name: str, fields: dict[str, Yaml]) -> Yaml:
    named = [dict(schema, field=field) for field, schema in fields.items()]
    return {"type": "struct", "name": name, "optional": True, "fields": named}


def settings(varve: Varve, topic: str) -> dict[str, object]:
    """The sink needs a schema. It gets that as a setting, so that it reads the very bytes that Varve reads."""
    text: Yaml = {"type": "string"}
    number: Yaml = {"type": "int64"}
    row = struct("customer.Value", {str(p["name"]): number if p.get("key") else text for p in PROPERTIES})
    source = struct("Source", {"connector": text, "schema": text, "table": text, "ts_ms": number, "lsn": number})
    envelope = struct("customer.Envelope", {"before": row, "after": row, "source": source, "op": text, "ts_ms": number})
    return {
        "name": topic,
        "connector.class": "io.debezium.connector.jdbc.JdbcSinkConnector",
        "topics": topic,
        "key.converter": CONVERTER,
        "key.converter.schema.content": json.dumps(struct("customer.Key", {"id": number})),
        "value.converter": CONVERTER,
        "value.converter.schema.content": json.dumps(envelope),
        "connection.url": f"{varve.database.jdbc_url}?stringtype=unspecified&reWriteBatchedInserts=true",
        "connection.username": varve.database.user,
        "connection.password": varve.database.password,
        "collection.name.format": "customer",
        "insert.mode": "upsert",
        "primary.key.mode": "record_key",
        "use.reduction.buffer": "true",
        "batch.size": 10_000,
        "consumer.override.max.poll.records": 10_000,
        "consumer.override.max.partition.fetch.bytes": 8 << 20,
    }


def by_sink(varve: Varve, topic: str, events: Path) -> float:
    """The topic has one partition, so the sink is done when the last event's row is there."""
    changes = [json.loads(line.split("\t")[1])["after"] for line in events.read_text("utf-8").splitlines()]
    streets = {change["id"]: change["street"] for change in changes}
    last = changes[-1]

    def stream() -> None:
        varve.produce(topic, events)
        varve.database.sql(f"CALL bench.await_street({last['id']}, '{last['street']}')")

    took = varve.database.timed(stream)
    keys = events.with_suffix(".keys")
    keys.write_text("".join(f"{key}\t{street}\n" for key, street in streets.items()))
    expect("rows that the sink changed", int(varve.database.script("peer_check", source=keys)), len(streets))
    return took


def measure(bench: Bench) -> Iterator[Figure]:
    maven("-f", PEER / "pom.xml", "package")
    varve, work = bench.varve(), bench.workload()
    count = work.batch * BATCHES
    firsts = iter(range(0, (1 + bench.rounds) * count, count))
    topic = fresh("peer")
    varve.database.script("shop", source=work.first_day())
    varve.database.script("peer")
    varve.produce(topic, work.events(0, 1))  # makes the topic
    login = [line.split("=", 1) for line in (varve.data / "kafka.properties").read_text().splitlines()]
    worker = {
        **{client + name: value for client in ("", "consumer.") for name, value in login},
        "listeners": "http://127.0.0.1:0",
        "plugin.discovery": "service_load",
        "offset.storage.file.filename": bench.folder / "offsets",
        "key.converter": CONVERTER,
        "value.converter": CONVERTER,
    }
    connect = [
        *(JAVA, "-Xms512m", "-Xmx2g", "-XX:+UseParallelGC", "-cp", PEER / "target/dependency/*"),
        "org.apache.kafka.connect.cli.ConnectStandalone",
        write_properties(bench.folder / "connect.properties", worker),
        write_properties(bench.folder / "sink.properties", settings(varve, topic)),
    ]
    with (
        running(connect, bench.folder / "connect.log") as sink,
        varve.entity(streamed(fresh("customer"), PROPERTIES)) as entity,
    ):
        varve.load(entity, work.first_day(), 1)
        sink.wait_until(lambda: "Resetting offset" in sink.log.read_text())

        def one_round() -> tuple[float, float]:
            events = work.events(next(firsts), count)
            return varve.timed_events(entity, events), by_sink(varve, topic, events)

        pairs = bench.repeat(one_round)
        varve.expect_versions(entity, work.rows + (1 + bench.rounds) * count)
    varve.database.sql("DROP TABLE customer")
    yield ratio(f"{count:,} events, to Debezium's JDBC sink, which keeps no history", pairs, None)
