package dev.varve.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.standalone.harness.App;
import dev.varve.standalone.harness.Varve;
import dev.varve.standalone.postgres.EmbeddedPostgres;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Each service as its own app, started in no particular order. */
@DisabledIfSystemProperty(named = "service.app.skip", matches = "true", disabledReason = "needs the services' apps")
class SeparateServicesTest {
    private static final String SECRET = "for-this-test-only-0123456789";

    @Test
    void aJobWaitsForTheExpressionWorkerAndThenGoesOn(@TempDir Path data) throws Exception {
        Ports ports = new Ports(0, 0, 0).available();
        try (DataFolder folder = DataFolder.lock(data);
                Varve varve = new Varve(data);
                var postgres = new EmbeddedPostgres(folder.folder("postgres"), data.resolve("postgres.log"), SECRET);
                var kafka = new EmbeddedKafka(folder.folder("kafka"), ports)) {
            postgres.start(ports.database());
            kafka.start();
            folder.publish(new Connection(
                    "http://127.0.0.1:" + ports.api(), SECRET, postgres.url(ports.database()), kafka.address()));
            Map<String, String> broker = Map.of("KAFKA_BOOTSTRAP_SERVERS", kafka.address(), "QUARKUS_HTTP_PORT", "0");
            Map<String, String> database = with(
                    broker,
                    Map.of(
                            "VARVE_DATABASE_URL",
                            EmbeddedPostgres.jdbcUrl(ports.database()),
                            "VARVE_DATABASE_USER",
                            EmbeddedPostgres.USER,
                            "VARVE_DATABASE_PASSWORD",
                            SECRET));
            Map<String, String> secrets =
                    Map.of("VARVE_SECRETS", folder.folder("secrets").toString());
            Map<String, String> api = Map.of("VARVE_TOKEN", SECRET, "QUARKUS_HTTP_PORT", Integer.toString(ports.api()));

            try (App loads = App.start("load-service", database, List.of());
                    App imports = App.start("import-worker", with(database, secrets), List.of());
                    App models = App.start("model-service", with(database, api), List.of())) {
                for (App service : List.of(loads, imports, models)) {
                    service.await(() -> service.console().contains("Listening on"));
                }
                loadWhileTheWorkerIsDown(varve, broker);
            }
        }
    }

    private static void loadWhileTheWorkerIsDown(Varve varve, Map<String, String> broker) throws Exception {
        varve.apply("""
                entities:
                  - title: city
                    properties:
                      - {name: id, type: integer, key: true}
                      - {name: name}
                      - {name: loud, expression: '`name`.str.upper()'}
                """);
        CompletableFuture<JsonNode> load =
                CompletableFuture.supplyAsync(() -> varve.load("city", "id,name\n1,Bern\n", Varve.day(1)));

        Varve.eventually()
                .untilAsserted(() -> assertThat(varve.json("jobs")).anySatisfy(job -> {
                    assertThat(job.path("state").asText()).isEqualTo("waiting");
                    assertThat(job.toString()).contains("expression worker");
                }));
        assertThat(load).isNotDone();

        try (App expressions = App.start("expression-worker", broker, List.of())) {
            expressions.await(load::isDone);
            assertThat(load.get().path("state").asText()).isEqualTo("succeeded");
            assertThat(varve.rows("SELECT id, loud FROM cor.cor_en_city_current"))
                    .containsExactly("1|BERN");
        }
    }

    private static Map<String, String> with(Map<String, String> some, Map<String, String> more) {
        Map<String, String> all = new HashMap<>(some);
        all.putAll(more);
        return all;
    }
}
