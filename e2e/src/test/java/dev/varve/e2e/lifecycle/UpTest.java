package dev.varve.e2e.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.e2e.harness.AppProcess;
import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.KafkaClients;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How {@code varve up} sets up its PostgreSQL and its Kafka, and how the command finds it. */
@Tag("up")
@ExtendWith(SharedVarve.class)
class UpTest {
    @ParameterizedTest
    @ValueSource(strings = {"connection.json", "kcat.conf", "kafka.properties", "credentials/kafka-password"})
    void onlyItsOwnerCanReadTheConnection(String file, VarveClient varve) throws IOException {
        assertThat(Files.getPosixFilePermissions(varve.data().resolve(file)))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void thePackagedCommandFindsIt(VarveClient varve) {
        assertThat(varve.spawn("jobs", "--json").json().isArray()).isTrue();
    }

    @Test
    void postgresIsDurableAndOnLoopback(VarveClient varve) {
        assertThat(varve.rows("""
                        SELECT name, setting FROM pg_settings
                        WHERE name IN ('fsync', 'synchronous_commit', 'wal_level', 'listen_addresses', 'server_encoding')
                        """))
                .containsExactlyInAnyOrder(
                        "fsync|on",
                        "synchronous_commit|on",
                        "wal_level|logical",
                        "listen_addresses|127.0.0.1",
                        "server_encoding|UTF8");
    }

    @Test
    void postgresNeedsItsPassword(VarveClient varve) {
        DatabaseClient guessed = new DatabaseClient(
                URI.create(varve.connection("database").replace(varve.database().password(), "guess")));
        assertThatThrownBy(guessed::connect).hasMessageContaining("password authentication failed");
    }

    @Test
    void kafkaNeedsItsPasswordOnEveryListener(VarveClient varve) throws Exception {
        try (Admin guessed = new KafkaClients(varve.connection("kafka"), "guess").admin()) {
            assertThatThrownBy(guessed.listTopics().names()::get).hasCauseInstanceOf(SaslAuthenticationException.class);
        }
        try (Admin admin = Admin.create(
                Utils.loadProps(varve.data().resolve("kafka.properties").toString()))) {
            ConfigResource broker = new ConfigResource(ConfigResource.Type.BROKER, "1");
            var config = admin.describeConfigs(List.of(broker)).all().get().get(broker);
            assertThat(config.get("listener.security.protocol.map").value().split(","))
                    .allMatch(listener -> listener.endsWith(":SASL_PLAINTEXT"));
        }
        assertThat(Files.readString(varve.data().resolve("logs/varve.log")))
                .doesNotContain(varve.connection("kafka_password"));
    }

    @Test
    void aSourceThatNamesVarvesBrokerNeedsNoLogin(VarveClient varve) {
        String name = VarveClient.fresh("named");
        varve.kafka().produce(name, List.of(TopicRecord.create(TopicRecord.row("id", 1), VarveClient.day(1), 1)));
        varve.apply("""
                sources:
                  - {name: %1$s, kafka: {bootstrap: "%2$s"}}
                entities:
                  - title: %1$s
                    properties: [{name: id, type: integer, key: true}]
                    imports: [{name: live, source: %1$s, from: %1$s}]
                """.formatted(name, varve.connection("kafka").replace("127.0.0.1", "localhost")));
        varve.run("wait", name, "--timeout", 60);

        assertThat(varve.rows("SELECT id FROM cor.cor_en_" + name + "_current")).containsExactly("1");
    }

    @Test
    void aTopicAppearsOnFirstUseAndKeepsItsEventsOnDisk(VarveClient varve) throws Exception {
        String topic = VarveClient.fresh("topic");
        varve.kafka().produce(topic, List.of(new TopicRecord("k", "v")));

        assertThat(varve.kafka().read(topic)).containsExactly(new TopicRecord("k", "v"));
        try (Admin admin = varve.kafka().admin()) {
            ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
            var config = admin.describeConfigs(List.of(resource)).all().get().get(resource);
            assertThat(config.get("retention.ms").value()).isEqualTo("-1");
            assertThat(config.get("flush.messages").value()).isEqualTo("1");
        }
    }

    @Test
    void refusesAFolderInUseAndLeavesItsVarveAlone(VarveClient varve) {
        assertThat(failure(1, varve.data(), "--port", "0")).startsWith("Another Varve is running in");
        assertThat(varve.rows("SELECT 1")).containsExactly("1");
    }

    @Test
    void refusesAPortInUse(@TempDir Path data) throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(failure(1, data, "--port", Integer.toString(taken.getLocalPort())))
                    .contains("port " + taken.getLocalPort(), "--port 0");
        }
    }

    @Test
    void refusesAFileAsItsFolder(@TempDir Path folder) throws IOException {
        assertThat(failure(1, Files.createFile(folder.resolve("notes")), "--port", "0"))
                .contains("notes is a file");
    }

    @Test
    void aPortOutOfRangeIsWrongUsage(@TempDir Path data) {
        assertThat(failure(2, data, "--port", "70000")).contains("'70000' is not a port");
    }

    private static String failure(int status, Path data, String... more) {
        List<String> words = Stream.concat(
                        Stream.of("up", "--data", data.toString(), "--kafka-port", "0", "--db-port", "0"),
                        Stream.of(more))
                .toList();
        try (AppProcess up = AppProcess.start("standalone", Map.of(), words)) {
            assertThat(up.exitStatus()).as(up.console()).isEqualTo(status);
            assertThat(up.console()).doesNotContain("\tat ");
            return up.console();
        }
    }
}
