package dev.varve.standalone;

import dev.varve.core.Refusal;
import dev.varve.standalone.postgres.EmbeddedPostgres;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One run of everything: PostgreSQL, Kafka and the four services start in that order, and stop in reverse. */
final class Server {
    private Server() {}

    @FunctionalInterface
    interface WhenReady {
        void accept(Connection connection) throws Exception;
    }

    /** Returns when everything has stopped. */
    static void run(DataFolder folder, Ports wanted, StopSignal stop, WhenReady whenReady) throws Exception {
        folder.withdrawConnection();
        Path logs = folder.folder("logs");
        String token = folder.credential("token");
        String password = folder.credential("database-password");
        try (EmbeddedPostgres postgres =
                new EmbeddedPostgres(folder.folder("postgres"), logs.resolve("postgres.log"), password)) {
            // A killed Varve's PostgreSQL lives on, and holds its port.
            postgres.stop();
            Ports ports = wanted.available();
            System.err.println("Starting Varve in " + folder.path());
            try (EmbeddedKafka kafka = new EmbeddedKafka(folder.folder("kafka"), ports)) {
                CompletableFuture<Void> kafkaStarted = CompletableFuture.runAsync(kafka::start);
                try {
                    postgres.start(ports.database());
                } finally {
                    kafkaStarted.join();
                }
                kafka.dismissFormerConsumers();
                Map<String, String> settings = Map.of(
                        "kafka.bootstrap.servers", kafka.address(),
                        "varve.database.url", EmbeddedPostgres.jdbcUrl(ports.database()),
                        "varve.database.user", EmbeddedPostgres.USER,
                        "varve.database.password", password,
                        "varve.secrets", folder.folder("secrets").toString(),
                        "varve.token", token,
                        "quarkus.http.host", Ports.HOST,
                        "quarkus.http.port", Integer.toString(ports.api()),
                        "quarkus.log.file.path", logs.resolve("varve.log").toString());
                Connection connection = new Connection(
                        "http://" + Ports.HOST + ":" + ports.api(),
                        token,
                        postgres.url(ports.database()),
                        kafka.address());
                if (stop.requested().isDone()) {
                    return;
                }
                Services.run(settings, logs.resolve("varve.log"), () -> {
                    try {
                        folder.publish(connection);
                        whenReady.accept(connection);
                        CompletableFuture.anyOf(stop.requested(), postgres.onExit())
                                .get();
                    } finally {
                        folder.withdrawConnection();
                    }
                    if (!stop.requested().isDone()) {
                        throw new Refusal("PostgreSQL has stopped, so Varve stops too. See "
                                + logs.resolve("postgres.log") + " for the cause, then start Varve again.");
                    }
                });
            }
        }
    }
}
