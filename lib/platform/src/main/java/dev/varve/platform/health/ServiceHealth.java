package dev.varve.platform.health;

import dev.varve.platform.concurrent.VitalThreads;
import dev.varve.platform.kafka.OwnCluster;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.health.api.HealthType;
import io.smallrye.health.registry.HealthRegistries;
import io.smallrye.reactive.messaging.providers.extension.HealthCenter;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.jspecify.annotations.Nullable;

/**
 * Registers the checks that every service has. Liveness fails only for what a restart mends, such as a dead thread. An
 * outage of Kafka or PostgreSQL affects only readiness.
 */
@Singleton
class ServiceHealth {
    private static final int KAFKA_TIMEOUT_MILLIS = 1800;

    private final OwnCluster cluster;
    private final HealthCenter channels;
    private final MeterRegistry meters;
    private @Nullable Admin admin;

    ServiceHealth(OwnCluster cluster, HealthCenter channels, MeterRegistry meters) {
        this.cluster = cluster;
        this.channels = channels;
        this.meters = meters;
    }

    void start(
            @Observes StartupEvent event,
            Config config,
            @ConfigProperty(name = "varve.kafka-check", defaultValue = "readiness") HealthType kafkaCheck,
            @ConfigProperty(name = "varve.service") Map<String, Integer> services) {
        add(HealthType.LIVENESS, "threads", () -> ProblemCheck.response("threads", deaths()));
        add(kafkaCheck, "kafka", new ProblemCheck("kafka", this::askKafka));
        DatabasePing.of(config)
                .ifPresent(ping -> add(HealthType.READINESS, "database", new ProblemCheck("database", () -> {
                    ping.run();
                    return Map.of();
                })));
        services.forEach((service, up) -> Gauge.builder("varve.service.up", () -> up)
                .description("1 for each service that this process runs")
                .tag("service", service)
                .register(meters));
    }

    synchronized void stop(@Observes ShutdownEvent event) {
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }

    private void add(HealthType type, String name, HealthCheck check) {
        HealthRegistries.getRegistry(type).register(name, check);
        Gauge.builder("varve.check.up", () -> check.call().getStatus() == HealthCheckResponse.Status.UP ? 1 : 0)
                .description("Whether the health check passes")
                .tag("check", name)
                .register(meters);
    }

    /** The dead threads and channels. A channel's own message is left out, since it may quote users' values. */
    private Map<String, String> deaths() {
        String remedy = "has died; the log says why, and a restart brings it back";
        Map<String, String> deaths = new TreeMap<>();
        VitalThreads.dead().forEach(what -> deaths.put(what, remedy));
        channels.getLiveness().getChannels().stream()
                .filter(channel -> !channel.isOk())
                .forEach(channel -> deaths.put("the channel " + channel.getChannel(), remedy));
        return deaths;
    }

    private Map<String, String> askKafka() throws ExecutionException, InterruptedException {
        admin().describeCluster(new DescribeClusterOptions().timeoutMs(KAFKA_TIMEOUT_MILLIS))
                .nodes()
                .get();
        return Map.of();
    }

    private synchronized Admin admin() {
        if (admin == null) {
            admin = Admin.create(cluster.connection());
        }
        return admin;
    }
}
