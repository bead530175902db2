package dev.varve.e2e.table;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.Background;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The bulk paths into a table: COPY of every type, large first loads, and keys with long histories. */
@ExtendWith(SharedVarve.class)
class BulkTest {
    private final String name = fresh("b");
    private final String table = "cor.cor_en_" + name;

    @Test
    void everyTypeReachesTheTableAndReadsBackTheSame(VarveClient varve) {
        varve.apply("""
                entities:
                  - title: %s
                    properties:
                      - {name: amount, type: decimal, key: true}
                      - {name: code, key: true}
                      - {name: n, type: integer}
                      - {name: ok, type: boolean}
                      - {name: day, type: date}
                      - {name: at, type: timestamp}""".formatted(name));
        varve.load(name, """
                amount,code,n,ok,day,at
                -12345678901234567890.000000000012,a|b,-9223372036854775808,false,0001-01-01,1969-12-31 23:59:59.999999
                0,\\,0,true,1582-10-10,9999-12-31 00:00:00
                0.00005,😀,,,,
                100000000,|,7,true,1999-12-31,2026-03-29 02:30:00.5
                """, day(1));

        assertThat(varve.rows("SELECT amount::text, code, n, ok, day::text, at::text FROM %s_current ORDER BY %s_sk"
                        .formatted(table, name)))
                .containsExactly(
                        "-12345678901234567890.000000000012|a|b|-9223372036854775808|f|0001-01-01|1969-12-31 23:59:59.999999",
                        "0|\\|0|t|1582-10-10|9999-12-31 00:00:00",
                        "0.00005|😀|null|null|null|null",
                        "100000000|||7|t|1999-12-31|2026-03-29 02:30:00.5");
        assertThat(varve.run("check", name).out()).contains("no differences");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aRowThatAUserUpdatesDuringALoadIsStillChanged(int scd, VarveClient varve) throws SQLException {
        varve.apply("entities: [{title: %s, properties: [{name: id, key: true}, {name: city, scd: %d}]}]"
                .formatted(name, scd));
        varve.load(name, "id,city\n1,Oslo\n", day(1));

        try (Connection user = varve.database().connect();
                Statement statement = user.createStatement()) {
            statement.execute("BEGIN; UPDATE " + table + " SET city = city");
            var load = Background.run(() -> varve.load(name, "id,city\n1,Rome\n", day(2)));
            VarveClient.eventually()
                    .until(() -> !varve.rows("SELECT FROM pg_locks WHERE NOT granted AND locktype = 'transactionid'")
                            .isEmpty());
            statement.execute("COMMIT");
            load.join();
        }

        assertThat(varve.rows("SELECT city FROM " + table + "_current")).containsExactly("Rome");
        varve.run("check", name);
    }

    @Test
    void anExportStoresOnlyWhatChanged(VarveClient varve) {
        varve.apply("entities: [{title: %s, properties: [{name: id, type: integer, key: true}, {name: city}]}]"
                .formatted(name));
        varve.load(name, rows("id,city", 500, id -> "Oslo"), day(1), "--clear");
        varve.load(name, rows("id,city", 500, id -> "Oslo"), day(2), "--clear");
        varve.load(name, rows("id,city", 499, id -> id == 7 ? "Rome" : "Oslo"), day(3), "--clear");

        String id = varve.rows("SELECT id FROM stg.entity WHERE slug = '" + name + "'")
                .get(0);
        assertThat(varve.rows("SELECT count(*) FROM stg.observations_" + id)).containsExactly("502");
        assertThat(varve.rows("SELECT id, city, bg_isdeleted FROM %s WHERE %s_sk > 500 ORDER BY %2$s_sk"
                        .formatted(table, name)))
                .containsExactly("7|Rome|f", "500|Oslo|t");
    }

    @Test
    void aLargeFirstLoadKeepsItsOrderItsIndexesAndItsReferences(VarveClient varve) {
        varve.apply("""
                entities:
                  - {title: %1$s_p, properties: [{name: id, type: integer, key: true}, {name: city}]}
                  - title: %1$s
                    foreign_keys: enforced
                    properties: [{name: id, type: integer, key: true}, {name: ref, type: integer}]
                    relationships: [{to: %1$s_p, role: of, via: [ref]}]""".formatted(name));
        var job = varve.load(name, rows("id,ref", 50_000, id -> id % 4), day(2));
        assertThat(job.get("unresolved").asLong()).isEqualTo(50_000);

        varve.load(name + "_p", "id,city\n1,Oslo\n", day(1));

        assertThat(varve.rows(
                        "SELECT count(*) FILTER (WHERE %1$s_sk = id), count(*) FILTER (WHERE %1$s_p_of_sk = 1) FROM %2$s"
                                .formatted(name, table)))
                .containsExactly("50000|12500");
        assertThat(varve.rows("SELECT count(*) FROM pg_index WHERE indrelid = '" + table + "'::regclass"))
                .containsExactly("3");
    }

    @Test
    void aLargeFirstLoadOfUnevenRowsIsNumberedInItsOrderAndGetsItsPrimaryKeyBack(VarveClient varve) {
        varve.apply("entities: [{title: %s, properties: [{name: id, type: integer, key: true}, {name: note}]}]"
                .formatted(name));
        varve.load(name, rows("id,note", 50_000, id -> "x".repeat(id % 7 == 0 ? 900 : 1)), day(1));

        assertThat(varve.rows("SELECT count(*) FROM %s WHERE %s_sk = id".formatted(table, name)))
                .containsExactly("50000");
        assertThat(varve.rows(
                        "SELECT count(*) FROM pg_index WHERE indisprimary AND indrelid = '" + table + "'::regclass"))
                .containsExactly("1");
    }

    @Test
    void keysWithLongHistoriesStayRightWhateverFollows(VarveClient varve) {
        varve.apply("""
                sources: [{name: bulk, kafka: {format: json}}]
                entities:
                  - title: %1$s
                    properties: [{name: id, key: true}, {name: part, key: true}, {name: city}, {name: phone, scd: 1}]
                    imports: [{name: live, source: bulk, from: %1$s, time: at}]""".formatted(name));
        // Together they have more observations than are folded at once.
        feed(varve, IntStream.range(0, 31_000).mapToObj(n -> change("k" + n % 10, n, "1")));
        feed(varve, IntStream.range(31_000, 31_050).mapToObj(n -> change("k" + n % 2, n, "1")));
        feed(varve, Stream.of(change("k0", 31_050, "1"), change("k1", 31_051, "2"), change("k2", 3, "1")));
        feed(varve, Stream.of(change("k0", 31_049, "1"), change("k1", 31_052, "2"), change("k2", 31_053, "1")));

        assertThat(varve.rows(
                        "SELECT id, count(*), min(phone) FROM %s WHERE id IN ('k0', 'k1', 'k2') GROUP BY id ORDER BY id"
                                .formatted(table)))
                .containsExactly("k0|3127|1", "k1|3127|2", "k2|3102|1");
        assertThat(varve.run("check", name).out()).contains("no differences");
    }

    private void feed(VarveClient varve, Stream<String> changes) {
        varve.feed(name, changes.map(change -> new TopicRecord(null, change)).toList());
    }

    private static String change(String key, int second, String phone) {
        return """
                {"id": "%s", "part": "p", "city": "c%d", "phone": "%s", "at": "%s"}""".formatted(
                key, second, phone, Instant.parse("2026-01-01T00:00:00Z").plusSeconds(second));
    }

    private static String rows(String header, int count, IntFunction<Object> value) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> id + "," + value.apply(id))
                .collect(joining("\n", header + "\n", "\n"));
    }
}
