package dev.varve.standalone.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A second cluster, with one listener that is open and one that needs TLS and the user {@code varve}. */
final class SecuredKafka implements AutoCloseable {
    /** It holds all that has a meaning in a JAAS entry. */
    static final String PASSWORD = "a\" debug=true; \\ b";

    private static final String STORE_PASSWORD = "changeit";

    final String open = freeAddress();
    final String secured = freeAddress();
    final String certificate;
    private final KafkaRaftServer server;

    SecuredKafka(Path folder) throws Exception {
        Path store = folder.resolve("broker.p12");
        Path pem = folder.resolve("broker.pem");
        keytool(store, "-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "san=ip:127.0.0.1");
        keytool(store, "-exportcert", "-rfc", "-file", pem.toString());
        certificate = Files.readString(pem);

        String log = folder.resolve("log").toString();
        String controller = freeAddress();
        Properties settings = new Properties();
        settings.load(new StringReader("""
                process.roles=broker,controller
                node.id=1
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@%3$s
                listeners=PLAINTEXT://%1$s,SASL_SSL://%2$s,CONTROLLER://%3$s
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
                sasl.enabled.mechanisms=PLAIN
                ssl.keystore.type=PKCS12
                log.cleaner.dedupe.buffer.size=8388608
                """.formatted(open, secured, controller)));
        settings.setProperty("log.dirs", log);
        settings.setProperty("ssl.keystore.location", store.toString());
        settings.setProperty("ssl.keystore.password", STORE_PASSWORD);
        settings.setProperty(
                "listener.name.sasl_ssl.plain.sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required user_varve='%s';"
                        .formatted(PASSWORD.replace("\\", "\\\\")));
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName("CONTROLLER")
                .setDirectories(List.of(log))
                .setMetadataLogDirectory(log)
                .run();
        server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        server.startup();
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }

    private static void keytool(Path store, String... words) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(List.of(words));
        command.addAll(List.of("-alias", "broker", "-keystore", store.toString(), "-storepass", STORE_PASSWORD));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    }

    private static String freeAddress() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "127.0.0.1:" + socket.getLocalPort();
        }
    }
}
