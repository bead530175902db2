package dev.varve.e2e.stream;

import static dev.varve.e2e.harness.VarveClient.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.KafkaConnect;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One table's changes, written in each form by Debezium's PostgreSQL connector in a real Kafka Connect. */
@ExtendWith(SharedVarve.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KafkaConnectTest {
    enum Form {
        SCHEMAS,
        NO_SCHEMAS,
        FLATTENED,
        FLATTENED_WITH_HEADERS
    }

    private static final String TABLE = """
            CREATE EXTENSION hstore;
            CREATE TYPE size AS ENUM ('S', 'M');
            CREATE TABLE item (
                id int PRIMARY KEY, city text DEFAULT 'Bern', big bigint, price numeric(10, 2), exact numeric,
                weight real, sold boolean, born date, seen timestamp, seen_ms timestamp(3), zoned timestamptz,
                opens time, lasts interval, flags bit(12), size size, days date[],
                notes text, doc jsonb, photo bytea, tags text[], counts int[], ids uuid[], extras hstore);
            ALTER TABLE item ALTER notes SET STORAGE EXTERNAL, ALTER doc SET STORAGE EXTERNAL,
                ALTER photo SET STORAGE EXTERNAL, ALTER tags SET STORAGE EXTERNAL, ALTER counts SET STORAGE EXTERNAL,
                ALTER ids SET STORAGE EXTERNAL, ALTER extras SET STORAGE EXTERNAL;
            CREATE PUBLICATION everything FOR ALL TABLES;
            """;

    /** Adds a row of ordinary values, and rows with each infinity, under the given id and the next two. */
    private static final String TYPED_ROWS = """
            INSERT INTO item VALUES (%1$d, NULL, 9223372036854775807, -19.90, 1234567890123456789.0123456789,
                3.14, true, '1969-12-30', '2026-03-01 18:00:00.000001', '1969-12-31 23:59:59.999',
                '2026-03-01 18:00:00.5+09', '08:30', '90.5 seconds', B'000100000011', 'M', '{2026-01-01,NULL}',
                'Zürich "東京"', '{"a": 1.50}', '\\x00ff', '{a,"b c"}', '{1,2}', NULL, 'a=>b');
            INSERT INTO item (id, born, seen, seen_ms, zoned) VALUES
                (%1$d + 1, 'infinity', 'infinity', 'infinity', 'infinity'),
                (%1$d + 2, '-infinity', '-infinity', '-infinity', '-infinity');
            """;

    private static final List<String> CHANGES = List.of(
            """
            INSERT INTO item (id, city, notes, doc, photo, tags, counts, ids, extras)
            SELECT id, 'Oslo', long, jsonb_build_object('a', long), long::bytea, ARRAY[long], array_fill(7, '{3000}'),
                array_fill('00000000-0000-0000-0000-000000000001'::uuid, '{1000}'), hstore('a', long)
            FROM repeat('x', 10000) long, unnest('{30,40}'::int[]) id""",
            "UPDATE item SET city = 'Rome' WHERE id = 30",
            "UPDATE item SET id = 41 WHERE id = 40",
            "INSERT INTO item (id, city) VALUES (50, 'Graz')",
            "DELETE FROM item WHERE id = 50",
            "TRUNCATE item",
            "INSERT INTO item (id, city) VALUES (60, 'Lyon')");

    private static final String ENTITY = """
              - title: %1$s
                properties:
                  - {name: id, type: integer, key: true}
                  - {name: city}
                  - {name: big, type: integer}
                  - {name: price, type: decimal}
                  - {name: exact, type: decimal}
                  - {name: weight, type: decimal}
                  - {name: sold, type: boolean}
                  - {name: born, type: date}
                  - {name: seen, type: timestamp}
                  - {name: seen_ms, type: timestamp}
                  - {name: zoned, type: timestamp}
                  - {name: opens}
                  - {name: lasts}
                  - {name: flags}
                  - {name: size}
                  - {name: days}
                  - {name: notes}
                  - {name: doc}
                  - {name: photo}
                  - {name: tags}
                  - {name: counts}
                  - {name: ids}
                  - {name: extras}
                imports:
                  - {name: live, source: %2$s, from: %1$s.public.item, mappings: {%3$s}}
            """;

    private static final String TOLD =
            "price: {column: price, scale: 2}, seen: {column: seen, unit: us}, seen_ms: {column: seen_ms, unit: ms}";

    private final VarveClient varve;
    private final String name = VarveClient.fresh("connect");
    private final DatabaseClient shop;

    KafkaConnectTest(VarveClient varve) {
        this.varve = varve;
        this.shop = varve.database().create(name);
    }

    @BeforeAll
    void captureTheChanges(@TempDir Path folder) {
        shop.execute(TABLE + TYPED_ROWS.formatted(10));
        StringBuilder model =
                new StringBuilder("sources: [{name: " + name + ", kafka: {format: debezium}}]\nentities:\n");
        try (KafkaConnect connect = new KafkaConnect(varve.kafka(), folder)) {
            for (Form form : Form.values()) {
                connect.add(entity(form), connector(form));
                model.append(ENTITY.formatted(entity(form), name, form == Form.NO_SCHEMAS ? TOLD : ""));
            }
            awaitKey(12);
            shop.execute(TYPED_ROWS.formatted(20));
            CHANGES.forEach(shop::execute);
            awaitKey(60);
        }
        varve.apply(model.toString());
        varve.run("wait", "--strict", "--timeout", 60);
    }

    @AfterAll
    void dropTheSlots() {
        eventually()
                .ignoreExceptions()
                .untilAsserted(
                        () -> shop.execute(
                                "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database()"));
    }

    @ParameterizedTest
    @EnumSource
    void snapshotsAndChangesGiveTheSameValues(Form form) {
        assertThat(live(form, "city, big, price, exact, weight, sold, born, seen, seen_ms, zoned, size", "10, 20"))
                .hasSize(2)
                .containsOnly("null|9223372036854775807|-19.9|1234567890123456789.0123456789|3.14|t|1969-12-30"
                        + "|2026-03-01 18:00:00.000001|1969-12-31 23:59:59.999|2026-03-01 09:00:00.5|M");
        assertThat(live(form, "notes, doc, photo, tags, counts, extras", "10, 20"))
                .containsOnly("Zürich \"東京\"|{\"a\": 1.50}|AP8=|[\"a\",\"b c\"]|[1,2]|{\"a\":\"b\"}");
        assertThat(live(form, "opens, lasts, flags, days", "10, 20"))
                .containsOnly(
                        form == Form.NO_SCHEMAS
                                ? "30600000000|90500000|AwE=|[20454,null]"
                                : "08:30:00|PT1M30.5S|000100000011|[\"2026-01-01\",null]");
    }

    @ParameterizedTest
    @EnumSource
    void theInfinitiesAreTheLastAndTheFirstDay(Form form) {
        String columns = "born, seen::date, seen_ms::date, zoned::date";
        assertThat(live(form, columns, "11, 21"))
                .hasSize(2)
                .containsOnly("9999-12-31|9999-12-31|9999-12-31|9999-12-31");
        assertThat(live(form, columns, "12, 22"))
                .hasSize(2)
                .containsOnly("0001-01-01|0001-01-01|0001-01-01|0001-01-01");
    }

    @ParameterizedTest
    @EnumSource
    void largeValuesOutlastAnUpdateAndAKeyChange(Form form) {
        String lengths = "10000|10009|13336|10004|6001|39001|10008";
        assertThat(live(
                        form,
                        "id, city, length(notes), length(doc), length(photo), length(tags), length(counts),"
                                + " length(ids), length(extras)",
                        "30, 40, 41"))
                .containsExactly(
                        "30|Oslo|" + lengths, "30|Rome|" + lengths, "40|Oslo|" + lengths, "41|Oslo|" + lengths);
    }

    @ParameterizedTest
    @EnumSource
    void deletesEndTheirKeys(Form form) {
        assertThat(varve.rows("SELECT id, city, bg_isdeleted FROM cor.cor_en_" + entity(form)
                        + " WHERE id IN (40, 50) ORDER BY id, bg_validfromtimestamp"))
                .containsExactly("40|Oslo|f", "40|Oslo|t", "50|Graz|f", "50|Graz|t");
    }

    @ParameterizedTest
    @EnumSource(names = {"SCHEMAS", "NO_SCHEMAS"})
    void aTruncateDeletesWhatCameBefore(Form form) {
        assertThat(varve.rows("SELECT id FROM cor.cor_en_" + entity(form) + "_current"))
                .containsExactly("60");
    }

    private List<String> live(Form form, String columns, String ids) {
        return varve.rows(
                "SELECT %s FROM cor.cor_en_%s WHERE id IN (%s) AND NOT bg_isdeleted ORDER BY id, bg_validfromtimestamp"
                        .formatted(columns, entity(form), ids));
    }

    private void awaitKey(int id) {
        for (Form form : Form.values()) {
            eventually()
                    .until(() -> varve.kafka().read(entity(form) + ".public.item").stream()
                            .anyMatch(
                                    event -> event.key() != null && event.key().contains("{\"id\":" + id + "}")));
        }
    }

    private String entity(Form form) {
        return name + "_" + form.name().toLowerCase(Locale.ROOT);
    }

    private Map<String, String> connector(Form form) {
        Map<String, String> settings = new HashMap<>(Map.ofEntries(
                Map.entry("connector.class", "io.debezium.connector.postgresql.PostgresConnector"),
                Map.entry("database.hostname", shop.url().getHost()),
                Map.entry("database.port", Integer.toString(shop.port())),
                Map.entry("database.user", shop.user()),
                Map.entry("database.password", shop.password()),
                Map.entry("database.dbname", name),
                Map.entry("plugin.name", "pgoutput"),
                Map.entry("publication.name", "everything"),
                Map.entry("slot.name", entity(form)),
                Map.entry("topic.prefix", entity(form)),
                Map.entry("poll.interval.ms", "50"),
                Map.entry("skipped.operations", "none"),
                Map.entry("value.converter.replace.null.with.default", "false")));
        for (String part : List.of("key", "value")) {
            settings.put(part + ".converter", "org.apache.kafka.connect.json.JsonConverter");
            settings.put(part + ".converter.schemas.enable", Boolean.toString(form != Form.NO_SCHEMAS));
        }
        if (form == Form.FLATTENED || form == Form.FLATTENED_WITH_HEADERS) {
            boolean fields = form == Form.FLATTENED;
            settings.put("transforms", "flat");
            settings.put("transforms.flat.type", "io.debezium.transforms.ExtractNewRecordState");
            settings.put("transforms.flat.replace.null.with.default", "false");
            settings.put("transforms.flat.add." + (fields ? "fields" : "headers"), "op,source.ts_us,source.sequence");
            settings.put("transforms.flat.delete.tombstone.handling.mode", fields ? "rewrite" : "tombstone");
        }
        return settings;
    }
}
