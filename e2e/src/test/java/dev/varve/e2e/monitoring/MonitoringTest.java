package dev.varve.e2e.monitoring;

import static dev.varve.e2e.harness.TopicRecord.row;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Maps;
import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.MirrorDatabase;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.model.json.Json;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Health checks, metrics and logs, as an operator meets them. */
@Tag("up")
@ExtendWith(SharedVarve.class)
class MonitoringTest {
    private static final Pattern METRIC = Pattern.compile("\\b(varve|jvm|process)_\\w+");

    private final VarveClient varve;
    private final String name = fresh("m");
    private final String marked = fresh("marked");

    MonitoringTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void metricsCountRowsAndJobsAndGoWithTheirEntity() {
        varve.apply("entities: [{title: %s, properties: [{name: id, type: integer, key: true}, {name: city}]}]"
                .formatted(name));
        assertThat(MetricsScrape.of(varve).value("varve_jobs_ended_total{entity=%s,state=failed}", name))
                .isZero();

        Instant at = Instant.now().minus(Duration.ofHours(5));
        varve.load(name, "id,city\n1,Bern\n2,Oslo\n", at);
        varve.load(name, "id,city\n3,Rome\n", Instant.now(), "--dry-run");
        varve.refusal("load", name, varve.file(".csv", "id,city\n" + marked + ",Graz\n"));

        MetricsScrape scrape = MetricsScrape.of(varve);
        assertThat(scrape.value("varve_rows_read_total{entity=%s}", name)).isEqualTo(2);
        assertThat(scrape.value("varve_keys_total{entity=%s,change=added}", name))
                .isEqualTo(2);
        assertThat(scrape.value("varve_rows_written_total{entity=%s,change=inserted}", name))
                .isEqualTo(2);
        assertThat(scrape.value("varve_jobs_ended_total{entity=%s,state=succeeded}", name))
                .isOne();
        assertThat(scrape.value("varve_jobs_ended_total{entity=%s,state=failed}", name))
                .isOne();
        assertThat(scrape.value("varve_newest_change_age_seconds{entity=%s}", name))
                .isCloseTo(age(at), within(120.0));
        assertThat(scrape.value("varve_load_lag_seconds{entity=%s}", name)).isZero();
        eventually()
                .untilAsserted(() -> assertThat(logs())
                        .containsPattern("\\{job=(\\d+)} job \\1 \\(load " + name + "\\) has ended as failed"));
        assertThat(logs()).doesNotContain(marked);

        varve.run("delete", name, "--force");
        assertThat(MetricsScrape.of(varve).values().keySet()).noneMatch(series -> series.contains(name));
    }

    @Test
    void aHaltedStreamShowsWithoutItsValuesAndLeavesTheServiceReady() {
        varve.apply("""
                sources: [{name: %1$s, kafka: {format: debezium}}]
                entities:
                  - title: %1$s
                    properties: [{name: id, type: integer, key: true}, {name: city}]
                    rules: [{name: short, check: '`city`.str.len() < 9', action: fail}]
                    imports: [{name: live, source: %1$s, from: %1$s}]
                """.formatted(name));
        varve.kafka()
                .produce(
                        name,
                        List.of(
                                TopicRecord.create(row("id", 1, "city", "Bern"), day(1), 10),
                                TopicRecord.create(row("id", marked, "city", "Oslo"), day(1), 11),
                                new TopicRecord(marked, "{" + marked),
                                TopicRecord.create(row("id", 2, "city", marked), day(2), 12)));

        eventually().untilAsserted(() -> {
            MetricsScrape scrape = MetricsScrape.of(varve);
            assertThat(scrape.value("varve_stream_state{entity=%s,import=live,state=paused}", name))
                    .isOne();
            assertThat(scrape.value("varve_stream_lag_events{entity=%s,import=live}", name))
                    .isOne();
            assertThat(scrape.value("varve_rejects{entity=%s}", name)).isEqualTo(2);
            assertThat(scrape.value("varve_rows_rejected_total{entity=%s}", name))
                    .isEqualTo(2);
            assertThat(scrape.value("varve_newest_change_age_seconds{entity=%s}", name))
                    .isCloseTo(age(day(1)), within(120.0));
        });
        assertThat(problems()).contains(name + "/live", "paused").doesNotContain(marked);
        assertThat(logs()).doesNotContain(marked);
        varve.run("delete", name, "--force");
    }

    @Test
    void aStreamThatCantBeLoadedShowsAsWaitingThenStoppedAndLogsNoRow() {
        varve.apply("""
                sources: [{name: %1$s, kafka: {format: debezium}}]
                entities:
                  - title: %1$s
                    properties: [{name: id, type: integer, key: true}, {name: city}]
                    imports: [{name: live, source: %1$s, from: %1$s}]
                """.formatted(name));
        String failWith = """
                CREATE OR REPLACE FUNCTION public.%s() RETURNS trigger LANGUAGE plpgsql
                AS $$ BEGIN RAISE %s; END $$""";
        varve.database().execute(failWith.formatted(name, "disk_full"));
        varve.database()
                .execute(
                        "CREATE TRIGGER mine BEFORE INSERT ON cor.cor_en_%1$s FOR EACH ROW EXECUTE FUNCTION public.%1$s()"
                                .formatted(name));
        eventually().untilAsserted(() -> assertThat(problems()).containsPattern(name + "/live\": *\"lacks its topic"));
        varve.kafka().produce(name, List.of(TopicRecord.create(row("id", 1, "city", marked), day(1), 10)));

        eventually().untilAsserted(() -> {
            assertThat(MetricsScrape.of(varve).value("varve_stream_state{entity=%s,import=live,state=waiting}", name))
                    .isOne();
            assertThat(varve.json("jobs").toString()).contains("SQLSTATE 53100");
        });
        MetricsScrape scrape = MetricsScrape.of(varve);
        assertThat(scrape.value("varve_load_lag_seconds{entity=%s}", name)).isPositive();
        assertThat(scrape.values()).doesNotContainKey("varve_newest_change_age_seconds{entity=" + name + "}");
        assertThat(problems()).contains(name + "/live", "waiting").doesNotContain(marked, "not loaded");
        varve.database().execute("""
                UPDATE stg.batch SET staged_at = now() - interval '16 minutes'
                WHERE entity = (SELECT id FROM stg.entity WHERE slug = '%s')""".formatted(name));
        assertThat(problems()).containsPattern(name + "\": *\"staged long ago and not loaded");

        varve.database().execute(failWith.formatted(name, "feature_not_supported USING MESSAGE = NEW.city"));
        eventually()
                .untilAsserted(() -> assertThat(MetricsScrape.of(varve)
                                .value("varve_stream_state{entity=%s,import=live,state=stopped}", name))
                        .isOne());
        assertThat(varve.json("jobs").toString()).contains(marked);
        assertThat(problems()).contains(name + "/live", "stopped").doesNotContain(marked, "not loaded");
        assertThat(logs())
                .doesNotContain(marked)
                .containsPattern("\\{job=\\d+} loading entity \\d+ failed")
                .contains("SQLSTATE 0A000");
        varve.run("delete", name, "--force");
    }

    @Test
    void aCaptureShowsItsSlotAndItsFailureAndEveryWatchedMetricIsServed() throws IOException {
        DatabaseClient shop = varve.database().create(name);
        shop.execute("CREATE TABLE t (id int PRIMARY KEY, city text); INSERT INTO t VALUES (1, '" + marked + "')");
        String model = """
                sources:
                  - {name: %1$s, postgres: {host: localhost, port: %2$d, database: %1$s, user: %3$s, password_secret: %1$s}}
                  - {name: %1$s_core, entities: {}}
                entities:
                  - title: %1$s
                    properties: [{name: id, type: integer, key: true}, {name: city}]
                    imports: [{name: live, source: %1$s, from: public.t}]
                  - title: %1$s_mart
                    properties: [{name: id, type: integer, key: true}]
                    imports: [{name: slim, source: %1$s_core, from: %1$s}]
                """.formatted(name, shop.port(), shop.user());
        varve.secret(name, shop.password());
        varve.apply(model);
        MirrorDatabase mirror = MirrorDatabase.applied(varve, fresh("dwh"));
        varve.run("wait", name, name + "_mart", "--timeout", 120);

        MetricsScrape scrape = MetricsScrape.of(varve);
        assertThat(scrape.value("varve_capture_state{source=%s,state=streaming}", name))
                .isOne();
        assertThat(scrape.value("varve_capture_slot_lag_bytes{source=%s}", name))
                .isPositive();
        eventually()
                .untilAsserted(() -> assertThat(MetricsScrape.of(varve).values())
                        .containsEntry("varve_check_up{check=kafka}", 1.0)
                        .containsEntry("varve_check_up{check=database}", 1.0));
        Json.MAPPER.readTree(Path.of("../deploy/monitoring/dashboard.json").toFile());
        for (String file :
                List.of("deploy/monitoring/alerts.yaml", "deploy/monitoring/dashboard.json", "docs/monitoring.md")) {
            assertThat(METRIC.matcher(Files.readString(Path.of("..", file)))
                            .results()
                            .map(MatchResult::group)
                            .toList())
                    .as(file)
                    .isNotEmpty()
                    .isSubsetOf(scrape.names());
        }

        varve.run("mirror", "remove", mirror.name());
        varve.run("delete", name + "_mart", "--force");
        varve.secret(name, marked);
        shop.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()");
        eventually().until(() -> logs().contains("its password in the secret '" + name + "'"));
        assertThat(MetricsScrape.of(varve).value("varve_capture_state{source=%s,state=failed}", name))
                .isOne();
        assertThat(problems()).containsPattern(name + "\": *\"failed").doesNotContain(marked);
        assertThat(logs()).doesNotContain(marked, shop.password(), varve.connection("token"));
        varve.secret(name, shop.password());
        varve.run("delete", name, "--force");
    }

    @Test
    void aMirrorShowsItsLagWhileItsTargetIsAwayAndLogsNoValue() {
        varve.apply("entities: [{title: %s, properties: [{name: id, type: integer, key: true}, {name: city}]}]"
                .formatted(name));
        MirrorDatabase mirror = MirrorDatabase.applied(varve, fresh("dwh"));
        String labels = "{mirror=" + mirror.name() + ",entity=" + name + "}";
        varve.run("wait", name);

        mirror.lockOut();
        varve.load(name, "id,city\n1," + marked + "\n", day(1));
        MetricsScrape away = eventually()
                .until(() -> MetricsScrape.of(varve), scrape -> scrape.value("varve_mirror_waiting%s", labels) == 1);
        assertThat(away.value("varve_mirror_served{mirror=%s}", mirror.name())).isOne();
        assertThat(away.value("varve_mirror_stopped%s", labels)).isZero();
        assertThat(away.value("varve_mirror_lag_changes%s", labels)).isOne();
        assertThat(away.value("varve_mirror_lag_seconds%s", labels)).isPositive();

        mirror.letIn();
        varve.run("wait", name);
        assertThat(Maps.filterKeys(MetricsScrape.of(varve).values(), series -> series.endsWith(labels))
                        .values())
                .hasSize(4)
                .containsOnly(0.0);
        assertThat(logs()).doesNotContain(marked, mirror.password());
        varve.run("mirror", "remove", mirror.name());
        assertThat(MetricsScrape.of(varve).values().keySet()).noneMatch(series -> series.contains(mirror.name()));
        varve.run("delete", name, "--force");
    }

    /** What the health checks find wrong, while the service is live and ready. */
    private String problems() {
        eventually()
                .until(() ->
                        MetricsScrape.withoutToken(varve, "/q/health/ready").statusCode() == 200);
        eventually()
                .until(() -> MetricsScrape.withoutToken(varve, "/q/health/live").statusCode() == 200);
        HttpResponse<String> well = eventually()
                .until(
                        () -> MetricsScrape.withoutToken(varve, "/q/health/well"),
                        answer -> !answer.body().contains("no answer within"));
        assertThat(well.statusCode()).isEqualTo(503);
        return well.body();
    }

    private String logs() {
        try {
            return Files.readString(varve.data().resolve("logs/varve.log"))
                    + Files.readString(varve.data().resolve("logs/postgres.log"));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static double age(Instant time) {
        return (double) Duration.between(time, Instant.now()).toSeconds();
    }
}
