package dev.varve.e2e.table;

import static dev.varve.e2e.harness.TopicRecord.row;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.Background;
import dev.varve.e2e.harness.HeldLock;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.model.json.Json;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Readers and loads never wait for each other, and an apply holds up only what it changes. */
@ExtendWith(SharedVarve.class)
@Timeout(120)
class IsolationTest {
    private static final String ID = "{name: id, type: integer, key: true}";

    private final VarveClient varve;
    private final String parent = fresh("parent");
    private final String child = fresh("child");

    IsolationTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aLargeFirstLoadNeitherWaitsForADumpNorShutsOneOut() throws SQLException {
        varve.apply(parent("{name: city}"));
        varve.apply(child(""));
        String csv =
                IntStream.rangeClosed(1, 50_000).mapToObj(id -> id + ",1").collect(joining("\n", "id,ref\n", "\n"));

        // A lock that shuts readers out would have to wait for this one.
        try (var unused = dump()) {
            varve.load(parent, "id,city\n1,Oslo\n", day(1));
            varve.load(child, csv, day(1));
        }

        assertThat(varve.rows("SELECT count(*) FROM %s WHERE %s_of_sk = 1".formatted(table(child), parent)))
                .containsExactly("50000");
        assertThat(varve.rows("SELECT count(*) FROM pg_indexes WHERE tablename IN ('cor_en_%s', 'cor_en_%s')"
                        .formatted(parent, child)))
                .containsExactly("5");
    }

    @Test
    void anApplyThatWaitsForAReaderHoldsUpNothingElse() throws SQLException {
        String live = fresh("live");
        varve.apply(parent("{name: city}"));
        varve.apply(child(""));
        varve.apply("""
                sources: [{name: isolated, kafka: {format: debezium}}]
                entities: [{title: %s, properties: [%s], imports: [{name: live, source: isolated, from: %1$s}]}]""".formatted(live, ID));
        varve.load(child, "id,ref\n7,1\n", day(1));

        CompletableFuture<Void> apply;
        try (var reader = new HeldLock(varve, "SELECT FROM " + table(child))) {
            apply = Background.run(() -> varve.apply(child(", {name: note}")));
            eventually().until(() -> varve.run("jobs").out().contains("pid " + reader.pid()));

            varve.load(parent, "id,city\n1,Oslo\n", day(1));
            varve.kafka().produce(live, List.of(TopicRecord.create(row("id", 1), day(1), 10)));
            varve.run("wait", live, "--timeout", 60);
            assertThat(varve.rows("SELECT id FROM " + table(live) + "_current")).containsExactly("1");
            assertThat(varve.rows("SELECT %s_of_sk FROM %s_current".formatted(parent, table(child))))
                    .containsExactly("1");

            varve.apply(parent("{name: city}, {name: zip}"));

            var second = varve.post(
                    "/api/model/apply",
                    Json.write(Map.of("files", List.of(Map.of("name", "m.yaml", "text", child(", {name: remark}"))))));
            assertThat(second.statusCode()).isEqualTo(409);
            assertThat(second.body()).contains("pid " + reader.pid(), "varve cancel");
        }
        apply.join();

        assertThat(varve.rows("SELECT zip, note FROM %s_current, %s_current".formatted(table(parent), table(child))))
                .hasSize(1);
    }

    @Test
    void aRunningMigrationHoldsUpOnlyItsEntityWhichThenLoadsWithTheNewModel() throws SQLException {
        String other = fresh("other");
        varve.apply(parent("{name: city}"));
        varve.apply("entities: [{title: %s, properties: [%s]}]".formatted(other, ID));
        varve.load(parent, "id,city\n1,Oslo\n", day(1));

        CompletableFuture<Void> apply;
        CompletableFuture<Void> load;
        try (var reader = new HeldLock(varve, "LOCK " + observations(parent))) {
            apply = Background.run(() -> varve.apply(parent("{name: town, was: city}, {name: zip}")));
            eventually().until(() -> varve.run("jobs").out().contains("pid " + reader.pid()));
            load = Background.run(() -> varve.load(parent, "id,city\n1,Rome\n", day(2)));
            varve.load(other, "id\n1\n", day(1));
        }
        apply.join();
        load.join();

        assertThat(varve.rows("SELECT town FROM " + table(parent) + "_current")).containsExactly("Rome");
    }

    @Test
    void aChildComesAndGoesUnderAReaderOfItsParent() throws SQLException {
        varve.apply(parent("{name: city}"));
        try (var unused = new HeldLock(varve, "SELECT FROM " + table(parent) + "_current")) {
            varve.apply(child(""));
            varve.apply("entities: [{title: %s, properties: [%s]}]".formatted(child, ID), "--force");
            varve.apply(child(""));
            varve.run("delete", child, "--force");
        }
    }

    @Test
    void stagingCatchesUpWithTheModelOnceItsReadersAreGone() throws SQLException {
        String errors = "cls.cls_en_" + parent + "_dataqualityerror";
        varve.apply(parent("{name: city}"));
        varve.apply(child(""));
        varve.load(child, "id,ref\n7,1\n", day(1));
        String staged = observations(child);

        try (var unused = new HeldLock(varve, "SELECT FROM %s; SELECT FROM %s".formatted(errors, staged))) {
            varve.apply(parent("{name: city}, {name: zip}"));
            varve.run("delete", child, "--force");
            varve.load(parent, "id,city,zip\n1,Oslo,0150\n", day(1));
        }

        eventually()
                .untilAsserted(() ->
                        assertThat(varve.rows("""
                SELECT to_regclass('%s'), count(*) FROM pg_attribute WHERE attrelid = '%s'::regclass AND attname = 'zip'""".formatted(staged, errors))).containsExactly("null|1"));
    }

    @Test
    void updateTimesRiseWithEachCommitAfterTheClockHasSteppedBack() {
        varve.apply(parent("{name: city}"));
        varve.apply(child(""));
        varve.database().execute("UPDATE %s SET bg_updatetimestamp = '2999-01-01'".formatted(table(child)));
        String latest = "SELECT count(*) FILTER (WHERE bg_updatetimestamp > '%s'), max(bg_updatetimestamp) FROM "
                + table(child);

        String seen = "2999-01-01";
        for (Runnable write : List.<Runnable>of(
                () -> varve.load(child, "id,ref\n7,1\n", day(1)),
                () -> varve.load(parent, "id,city\n1,Oslo\n", day(1)),
                () -> varve.apply(child(", {name: note}")),
                () -> {
                    varve.database().execute("DELETE FROM %s WHERE %s_sk = -1".formatted(table(child), child));
                    varve.attempt("check", child, "--repair");
                })) {
            write.run();
            String[] found = varve.rows(latest.formatted(seen)).get(0).split("\\|", 2);
            assertThat(found[0]).as("rows written after %s", seen).isEqualTo("1");
            seen = found[1];
        }
    }

    @Test
    void everyTableHasAReplicaIdentitySoThatAllCanBePublished() {
        varve.database().execute("CREATE PUBLICATION %s FOR ALL TABLES".formatted(parent));
        try {
            varve.apply(parent("{name: city}"));
            varve.load(parent, "id,city\n1,Oslo\n2,Graz\n", day(1));
            varve.run("forget", parent, 1);
        } finally {
            varve.database().execute("DROP PUBLICATION " + parent);
        }

        assertThat(varve.rows("""
                SELECT oid::regclass FROM pg_class c
                WHERE relnamespace::regnamespace::text IN ('model', 'stg', 'cls', 'cor') AND relkind = 'r'
                  AND relreplident <> 'f' AND pg_get_replica_identity_index(oid) IS NULL""")).isEmpty();
    }

    /** Holds the locks that pg_dump does. */
    private HeldLock dump() throws SQLException {
        List<String> tables = varve.rows("""
                SELECT format('%I.%I', schemaname, tablename) FROM pg_tables
                WHERE schemaname IN ('model', 'stg', 'cls', 'cor')""");
        return new HeldLock(varve, "LOCK " + String.join(", ", tables) + " IN ACCESS SHARE MODE");
    }

    private String parent(String properties) {
        return "entities: [{title: %s, properties: [%s, %s]}]".formatted(parent, ID, properties);
    }

    private String child(String moreProperties) {
        return "entities: [{title: %s, properties: [%s, {name: ref, type: integer}%s], relationships: [{to: %s, role: of, via: [ref]}]}]"
                .formatted(child, ID, moreProperties, parent);
    }

    private String observations(String entity) {
        return "stg.observation_"
                + varve.rows("SELECT id FROM stg.entity WHERE slug = '" + entity + "'")
                        .get(0);
    }

    private static String table(String entity) {
        return "cor.cor_en_" + entity;
    }
}
