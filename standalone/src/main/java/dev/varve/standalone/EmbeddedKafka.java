package dev.varve.standalone;

import com.google.common.io.Resources;
import dev.varve.platform.kafka.OwnCluster;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.utils.Exit;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.metrics.KafkaYammerMetrics;
import org.jboss.logging.Logger;

/** A real Kafka broker in this JVM. */
public final class EmbeddedKafka implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(EmbeddedKafka.class);

    private final KafkaLogin login;
    private final KafkaRaftServer server;

    public EmbeddedKafka(DataFolder data, Ports ports) throws Exception {
        Path folder = data.folder("kafka");
        login = new KafkaLogin(Ports.HOST + ":" + ports.kafka(), data.credential("kafka-password"));
        KafkaConfig config = KafkaConfig.fromProps(settings(folder, Ports.HOST + ":" + ports.kafkaController()), false);
        if (!Files.exists(folder.resolve("meta.properties"))) {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                    .setNodeId(config.nodeId())
                    .setClusterId(Uuid.randomUuid().toString())
                    .setControllerListenerName("CONTROLLER")
                    .setDirectories(List.of(folder.toString()))
                    .setMetadataLogDirectory(folder.toString())
                    .run();
        }
        leaveRatesAlone();
        server = new KafkaRaftServer(config, Time.SYSTEM);
    }

    /**
     * Stops the broker from updating a dozen moving averages for each topic every five seconds, even while it is idle.
     * They serve only JMX and no setting turns them off, so their thread pool is given no threads.
     */
    private static void leaveRatesAlone() {
        if (KafkaYammerMetrics.defaultRegistry().newScheduledThreadPool(0, "meter-tick")
                instanceof ScheduledThreadPoolExecutor pool) {
            pool.setThreadFactory(work -> null);
            pool.setRemoveOnCancelPolicy(true);
        }
    }

    private Properties settings(Path folder, String controller) throws IOException {
        Properties settings = new Properties();
        try (InputStream file = Resources.getResource(EmbeddedKafka.class, "/embedded/kafka.properties")
                .openStream()) {
            settings.load(file);
        }
        settings.setProperty("log.dirs", folder.toString());
        settings.setProperty("listeners", "BROKER://" + login.address() + ",CONTROLLER://" + controller);
        // The first two options are for the node's connections to itself, and the third names whom it lets in.
        String users = "%s required username=\"%s\" password=\"%s\" user_%2$s=\"%3$s\";"
                .formatted(PlainLoginModule.class.getName(), KafkaLogin.USER, login.password());
        settings.setProperty("listener.name.broker.plain.sasl.jaas.config", users);
        settings.setProperty("listener.name.controller.plain.sasl.jaas.config", users);
        settings.setProperty("controller.quorum.voters", settings.getProperty("node.id") + "@" + controller);
        settings.setProperty("message.max.bytes", Integer.toString(OwnCluster.MESSAGE_BYTES));
        return settings;
    }

    /**
     * Prints a message when Kafka ends the JVM, as it does on a full disk. Otherwise nothing would appear on the
     * console.
     */
    static void reportFatalErrors(Path log) {
        Exit.Procedure halt = (status, message) -> {
            System.err.println("Kafka has failed, so Varve stops. See " + log + " for the cause.");
            Runtime.getRuntime().halt(1);
        };
        Exit.setExitProcedure(halt);
        Exit.setHaltProcedure(halt);
    }

    public KafkaLogin login() {
        return login;
    }

    public void start() {
        server.startup();
    }

    /**
     * Removes the consumers of a Varve that was killed. They would keep their partitions until their sessions time out.
     */
    void dismissFormerConsumers() throws InterruptedException {
        try (Admin admin = Admin.create(Map.<String, Object>copyOf(login.javaSettings()))) {
            for (GroupListing group : admin.listGroups(ListGroupsOptions.forConsumerGroups())
                    .all()
                    .get()) {
                if (group.groupId().startsWith("varve-")
                        && group.groupState().orElse(GroupState.EMPTY) != GroupState.EMPTY) {
                    admin.removeMembersFromConsumerGroup(group.groupId(), new RemoveMembersFromConsumerGroupOptions())
                            .all()
                            .get();
                }
            }
        } catch (ExecutionException e) {
            LOG.warn("former consumers are left to time out", e);
        }
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
