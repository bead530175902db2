package dev.varve.e2e.deploy;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.varve.e2e.harness.AppProcess;
import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.ExternalProgram;
import dev.varve.e2e.harness.MirrorDatabase;
import dev.varve.e2e.harness.SecuredKafka;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.model.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The life of one installation: each service as its own app, with the settings of Kubernetes and then of Compose. It begins without the mirror worker and its role. */
@DisabledIfSystemProperty(named = "service.app.skip", matches = "true", disabledReason = "needs the services' apps")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SeparateServicesTest {
    private static final Map<String, String> KAFKA_PASSWORD = Map.of("KAFKA_PASSWORD", SecuredKafka.PASSWORD);
    private static final String CITY = """
            entities:
              - title: city
                properties:
                  - {name: id, type: integer, key: true}
                  - {name: name}
                  - {name: loud, expression: '`name`.str.upper()'}
            """;

    private final Map<String, String> secret = new HashMap<>();
    private NewSecrets secrets;
    private Manifests base;
    private CompanyServers servers;
    private Path mounts;
    private LocalContainerRuntime runtime;
    private VarveClient varve;
    private DatabaseClient shop;
    private MirrorDatabase mirror;

    @BeforeAll
    void startTheServicesBeforeTheirServers(@TempDir Path folder) throws Exception {
        secrets = NewSecrets.in(folder);
        secret.putAll(secrets.values());
        secret.putAll(KAFKA_PASSWORD);
        base = Manifests.withMirrors("base");
        servers = new CompanyServers(Files.createDirectory(folder.resolve("servers")));
        mounts = folder.resolve("mounts");
        mount("authorities", "database.crt", servers.certificate.pem());
        runtime = new LocalContainerRuntime(
                folder,
                Map.of(
                        "kafka:9093",
                        servers.kafka.secured,
                        "kafka:9092",
                        servers.kafka.withLogin,
                        "postgres:5432",
                        "127.0.0.1:" + servers.databasePort,
                        "/var/lib/varve",
                        folder.resolve("volumes").toString(),
                        "/etc/varve",
                        mounts.toString()));
        varve = client(folder);

        for (String service : ContainerSpec.REQUIRED) {
            startPod(service);
        }
        AppProcess loads = runtime.app("load-service");
        loads.await(() -> loads.console().contains("org.flywaydb"));
        AppProcess expressions = runtime.app("expression-worker");
        expressions.await(() -> expressions.console().contains("NetworkClient"));
        assertThat(expressions.stop()).as("SIGTERM ends the wait for a server").isEqualTo(143);

        servers.startPostgres(Maps.filterKeys(secret, name -> !name.equals("DATABASE_PASSWORD_MIRROR")));
        servers.dropTheMirrorWorkersRole();
        servers.kafka.start(3);
        List.of("load-service", "import-worker", "model-service").forEach(this::awaitReady);
    }

    @AfterAll
    void stop() throws IOException {
        try (CompanyServers unusedServers = servers;
                VarveClient unusedClient = varve) {
            runtime.close();
        }
    }

    @Test
    @Order(1)
    void aJobWaitsForTheExpressionWorkerAndThenGoesOn() throws Exception {
        varve.apply(CITY);
        var cancelled = CompletableFuture.supplyAsync(
                () -> varve.refusal("load", "city", varve.file(".csv", "id,name\n7,Lima\n")));
        varve.run("cancel", awaitWaitingJob("expression worker"));
        assertThat(cancelled.get()).contains("cancelled");
        CompletableFuture<JsonNode> load =
                CompletableFuture.supplyAsync(() -> varve.load("city", "id,name\n1,Bern\n", day(1)));
        awaitWaitingJob("expression worker");

        startPod("expression-worker").await(load::isDone);

        assertThat(load.get().path("state").asText()).isEqualTo("succeeded");
        assertThat(current("id, loud", "city")).containsExactly("1|BERN");
        assertThat(varve.run("history", "city", 1).out()).contains("BERN");
    }

    @Test
    @Order(2)
    void aTopicAndADatabaseAreReadThroughTheSecuredCluster() throws IOException {
        shop = servers.superuser().create("shop");
        shop.execute("""
                CREATE ROLE cdc LOGIN REPLICATION PASSWORD 'of cdc'; GRANT CREATE ON DATABASE shop TO cdc;
                CREATE TABLE customer (id int PRIMARY KEY, name text); ALTER TABLE customer OWNER TO cdc;
                INSERT INTO customer VALUES (1, 'Ada')""");
        mount("sources", "shop", "of cdc");
        varve.kafka()
                .produce("products", List.of(TopicRecord.create(TopicRecord.row("id", 1, "name", "Tea"), day(1), 1)));

        varve.apply("""
                sources:
                  - {name: events, kafka: {format: debezium}}
                  - name: shop
                    postgres: {host: 127.0.0.1, port: %d, database: shop, user: cdc, password_secret: shop}
                entities:
                  - title: product
                    properties: [{name: id, type: integer, key: true}, {name: name}]
                    imports: [{name: live, source: events, from: products}]
                  - title: customer
                    properties: [{name: id, type: integer, key: true}, {name: name}]
                    imports: [{name: live, source: shop, from: public.customer}]
                """.formatted(servers.databasePort));
        varve.run("wait");

        assertThat(current("id, name", "product")).containsExactly("1|Tea");
        assertThat(current("id, name", "customer")).containsExactly("1|Ada");
        assertThat(varve.json("resync", "customer").get("keys_changed").asInt()).isZero();

        varve.apply("""
                sources: [{name: core, entities: {}}]
                entities:
                  - title: buyer
                    properties: [{name: id, type: integer, key: true}, {name: name}]
                    imports: [{name: main, source: core, from: customer, joins: [{from: city, as: city, left: id, right: id}]}]
                """);
        varve.run("wait", "buyer", "--timeout", 60);
        shop.execute("UPDATE customer SET name = 'Eve'");
        varve.run("wait", "buyer", "--timeout", 60);
        assertThat(current("id, name", "buyer")).containsExactly("1|Eve");
        shop.execute("UPDATE customer SET name = 'Ada'");
        varve.run("delete", "buyer", "--force");
    }

    @Test
    @Order(3)
    void everyTopicSurvivesTheLossOfABroker() throws Exception {
        try (Admin admin = varve.kafka().admin()) {
            List<String> topics = admin.listTopics().names().get().stream()
                    .filter(name -> name.startsWith("varve."))
                    .toList();
            assertThat(topics).anyMatch(name -> name.startsWith("varve.captured."));
            assertThat(admin.describeTopics(topics).allTopicNames().get().values())
                    .flatMap(topic -> topic.partitions())
                    .allMatch(partition -> partition.replicas().size() == 3);
            List<ConfigResource> resources = topics.stream()
                    .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
                    .toList();
            assertThat(admin.describeConfigs(resources).all().get().values())
                    .allMatch(
                            config -> config.get("min.insync.replicas").value().equals("2"));
        }
    }

    @Test
    @Order(4)
    void kedaWatchesTheGroupsThatReadItsTopics() throws Exception {
        List<JsonNode> triggers = Manifests.render("deploy/keda").keda().stream()
                .flatMap(object -> object.at("/spec/triggers").valueStream())
                .filter(trigger -> trigger.required("type").asText().equals("kafka"))
                .toList();

        try (Admin admin = varve.kafka().admin()) {
            assertThat(triggers).hasSize(3).allSatisfy(trigger -> {
                String group = trigger.at("/metadata/consumerGroup").asText();
                assertThat(admin.describeConsumerGroups(List.of(group))
                                .all()
                                .get()
                                .get(group)
                                .members())
                        .flatMap(member -> member.assignment().topicPartitions())
                        .hasSize(6)
                        .allMatch(partition -> partition
                                .topic()
                                .equals(trigger.at("/metadata/topic").asText()));
            });
        }
    }

    @Test
    @Order(5)
    void theMirrorWorkerJoinsServicesThatAreRunning() throws IOException {
        mirror = new MirrorDatabase(servers.superuser(), "dwh");
        mount("targets", "dwh", mirror.password());
        Path mirrors = varve.file(".yaml", """
                mirrors:
                  - %s
                  - {name: lake, delta: {path: lake}}
                  - {name: feed, kafka: {prefix: history}}
                """.formatted(mirror.yaml()));
        assertThat(varve.refusal("apply", mirrors)).contains("mirror worker");

        servers.runScripts(secret);
        assertThat(varve.refusal("apply", mirrors)).contains("mirror worker");
        startPod(ContainerSpec.MIRROR_WORKER);
        awaitReady(ContainerSpec.MIRROR_WORKER);
        varve.run("apply", mirrors);
        assertMirrorsFollow();
        assertThat(mounts.resolveSibling("volumes/mirrors/lake/cor_en_city/_delta_log"))
                .isNotEmptyDirectory();
    }

    @Test
    @Order(6)
    void readersKeepTheirViewsThroughAChangeOfTheModel() {
        String withCanton = CITY.replace("{name: name}", "{name: name}\n      - {name: canton}");
        varve.apply(withCanton);
        eventually()
                .ignoreExceptions()
                .until(() -> role("reader")
                        .rows("SELECT canton FROM cls.cls_en_city_dataqualityerror")
                        .isEmpty());

        varve.apply(CITY, "--force");

        assertThat(role("reader").rows("SELECT id FROM cor.cor_en_city_at('infinity')"))
                .containsExactly("1");
        assertThat(current("id, loud", "city")).containsExactly("1|BERN");
        eventually()
                .untilAsserted(
                        () -> assertThat(role("reader").rows("""
                        SELECT column_name FROM information_schema.columns
                        WHERE table_name = 'cls_en_city_dataqualityerror' AND NOT starts_with(column_name, 'bg_')""")).containsExactlyInAnyOrder("id", "name", "loud"));
    }

    @Test
    @Order(7)
    void aRoleWritesOnlyItsOwnSchemasAndReadsNoOtherServicesTables() {
        String entities = "cor.cor_en_city, cor.cor_en_customer, cor.cor_en_product";
        assertThat(servers.superuser().rows("""
                        SELECT rolname, string_agg(DISTINCT nspname, ', ') FILTER (WHERE writes),
                               string_agg(c.oid::regclass::text, ', ' ORDER BY relname) FILTER (WHERE NOT writes AND relkind = 'r')
                        FROM pg_roles r, pg_class c JOIN pg_namespace n ON n.oid = relnamespace, LATERAL (
                            SELECT has_table_privilege(r.oid, c.oid, 'INSERT, UPDATE, DELETE, TRUNCATE')
                                OR has_schema_privilege(r.oid, n.oid, 'CREATE') AS writes) may
                        WHERE starts_with(rolname, 'varve_') AND nspname IN ('model', 'stg', 'cls', 'cor', 'mir')
                          AND (writes OR has_table_privilege(r.oid, c.oid, 'SELECT'))
                        GROUP BY 1 ORDER BY 1"""))
                .containsExactly(
                        "varve_import|cls, stg|" + entities,
                        "varve_load|cor|null",
                        "varve_mirror|mir|" + entities,
                        "varve_model|model|" + entities + ", cor.load_log",
                        "varve_reader|null|" + entities + ", cor.load_log");
        assertThat(role("mirror").rows("""
                        SELECT table_name FROM information_schema.views WHERE table_schema IN ('model', 'cor')"""))
                .as("the mirror worker's views, among which are neither uploads nor messages")
                .containsExactlyInAnyOrder(
                        "applied_model",
                        "changed_rows",
                        "deleted_copies",
                        "entity_changes",
                        "last_mirror_flush",
                        "mirror_requests");
        assertDenied("import", "UPDATE cor.loaded_batches SET loaded_batch = 0");
        assertDenied("import", "SELECT FROM cor.cor_en_city_current");
        assertDenied("load", "CREATE SCHEMA more");
        assertDenied("mirror", "SELECT FROM stg.rejects");
        assertDenied("reader", "SELECT FROM mir.copies");
        assertDenied("reader", "DELETE FROM cor.cor_en_city");
        assertDenied("reader", "SELECT FROM stg.rejects");
    }

    @Test
    @Order(7)
    void eachRoleErasesAKeyFromItsOwnStatistics() {
        String holders = "SELECT tablename FROM pg_stats s WHERE s::text ~* 'Atlantis'";
        varve.load("city", "id,name\n9,Atlantis\n", day(1));
        servers.superuser().execute("ANALYZE");
        assertThat(servers.superuser().rows(holders)).contains("cor_en_city");

        assertThat(varve.run("forget", "city", 9).err()).doesNotContain("Kafka refused");

        assertThat(servers.superuser().rows(holders)).isEmpty();
    }

    @Test
    @Order(8)
    void sigtermLetsARunningLoadEnd() throws Exception {
        AppProcess loads = runtime.app("load-service");
        CompletableFuture<JsonNode> load;
        try (Connection user = servers.superuser().connect();
                Statement statement = user.createStatement()) {
            statement.execute("BEGIN; LOCK cor.cor_en_city");
            load = CompletableFuture.supplyAsync(() -> varve.load("city", "id,name\n2,Oslo\n", day(2)));
            // The load service's role sees who holds the lock, though not that session's state.
            awaitWaitingJob("(user " + servers.superuser().user() + ", application ");

            loads.terminate();
            loads.await(() -> loads.console().contains("running work has 20 s to end"));
        }
        loads.exitStatus();

        assertThat(current("id, loud", "city")).containsExactly("1|BERN", "2|OSLO");
        assertThat(load.get(2, TimeUnit.MINUTES).path("state").asText()).isEqualTo("succeeded");
        runtime.stopAll();
    }

    @Test
    @Order(9)
    void theSettingsOfComposeGoOnFromThere() throws IOException {
        Compose compose = Compose.of(secrets, KAFKA_PASSWORD);
        for (String service : ContainerSpec.SERVICES) {
            runtime.start(compose.container(service));
        }
        shop.execute("INSERT INTO customer VALUES (2, 'Bo')");
        varve.kafka()
                .produce("products", List.of(TopicRecord.update(TopicRecord.row("id", 1, "name", "Chai"), day(2), 2)));
        ContainerSpec.SERVICES.forEach(this::awaitReady);
        List<String> check = compose.services()
                .at("/model-service/healthcheck/test")
                .valueStream()
                .skip(1)
                .map(word -> word.asText().replace("8080", Integer.toString(runtime.port("model-service"))))
                .toList();
        eventually()
                .untilAsserted(() -> assertThat(ExternalProgram.run(Map.of(), check.toArray()))
                        .contains("200"));

        varve.load("city", "id,name\n3,Riga\n", day(3));
        varve.run("wait");

        assertThat(current("loud", "city")).containsExactly("BERN", "OSLO", "RIGA");
        assertThat(current("name", "product")).containsExactly("Chai");
        assertThat(current("name", "customer")).containsExactly("Ada", "Bo");
        assertMirrorsFollow();
        for (String service : ContainerSpec.SERVICES) {
            assertThat(runtime.app(service).console())
                    .doesNotContain(secret.values())
                    .doesNotContain(mirror.password());
        }
    }

    @Test
    @Order(10)
    void logsAreJsonWithTheJobAndWithoutItsValues() {
        String job = varve.load("city", "id,name\n4,Tartu\n", day(4)).path("id").asText();
        for (String service : List.of("import-worker", "model-service")) {
            eventually()
                    .untilAsserted(() -> assertThat(
                                    runtime.app(service).console().lines().map(line -> Json.read(line, JsonNode.class)))
                            .anyMatch(line -> line.at("/mdc/job").asText().equals(job)));
        }
        ContainerSpec.SERVICES.forEach(
                service -> assertThat(runtime.app(service).console()).doesNotContainIgnoringCase("Tartu"));
    }

    @Test
    @Order(11)
    void anOutageMakesServicesUnreadyAndLeavesThemLive() throws IOException {
        servers.close();
        assertThat(ContainerSpec.SERVICES.parallelStream()
                        .map(service -> List.of(
                                runtime.status(service, "/q/health/ready"), runtime.status(service, "/q/health/live"))))
                .containsOnly(List.of(503, 200));
    }

    private void assertMirrorsFollow() {
        varve.run("wait", "--timeout", 120);
        mirror.assertEqualsTheTables(List.of("city", "product", "customer"));
        List.of("lake", "feed").forEach(name -> varve.run("mirror", "check", name));
    }

    private AppProcess startPod(String service) throws IOException {
        return runtime.start(base.container(service, secret, Map.of("kafka.crt", servers.certificate.pem())));
    }

    /** Returns the id of the newest job, once that waits for this reason. */
    private long awaitWaitingJob(String reason) {
        return eventually()
                .until(
                        () -> varve.json("jobs").get(0),
                        job -> job.path("state").asText().equals("waiting")
                                && job.path("detail").asText().contains(reason))
                .get("id")
                .asLong();
    }

    private void awaitReady(String service) {
        var container = base.pod(service).getContainers().get(0);
        for (var probe :
                List.of(container.getStartupProbe(), container.getLivenessProbe(), container.getReadinessProbe())) {
            runtime.app(service)
                    .await(() -> runtime.status(service, probe.getHttpGet().getPath()) == 200);
        }
    }

    /** Through links, as a kubelet does. */
    private void mount(String volume, String name, String content) throws IOException {
        Path folder = mounts.resolve(volume);
        Files.writeString(
                Files.createDirectories(folder.resolve("..2026_01_01")).resolve(name), content);
        Files.createSymbolicLink(folder.resolve("..data"), Path.of("..2026_01_01"));
        Files.createSymbolicLink(folder.resolve(name), Path.of("..data", name));
    }

    private VarveClient client(Path folder) throws IOException {
        Files.writeString(
                folder.resolve("connection.json"),
                Json.write(Map.of(
                        "url",
                        "http://127.0.0.1:" + runtime.port("model-service"),
                        "token",
                        secret.get("VARVE_TOKEN"),
                        "database",
                        role("reader").url().toString(),
                        "kafka",
                        servers.kafka.open)));
        return new VarveClient(folder);
    }

    private DatabaseClient role(String name) {
        return servers.as("varve_" + name, secret.get("DATABASE_PASSWORD_" + name.toUpperCase(Locale.ROOT)));
    }

    private List<String> current(String columns, String entity) {
        return role("reader").rows("SELECT %s FROM cor.cor_en_%s_current ORDER BY id".formatted(columns, entity));
    }

    private void assertDenied(String role, String sql) {
        assertThatThrownBy(() -> role(role).execute(sql)).hasMessageContaining("permission denied");
    }
}
