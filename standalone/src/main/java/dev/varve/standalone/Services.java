package dev.varve.standalone;

import dev.varve.core.Refusal;
import dev.varve.platform.work.Retry;
import io.quarkus.arc.Unremovable;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.smallrye.mutiny.Uni;
import io.smallrye.reactive.messaging.kafka.KafkaClientService;
import jakarta.enterprise.context.Dependent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The four services as one Quarkus application. */
@Dependent
@Unremovable
public class Services implements QuarkusApplication {
    private static final Duration LONGEST_JOIN = Duration.ofMinutes(2);

    /** Quarkus makes the instance, and has no way to hand it anything but text. */
    private static Retry.@Nullable Work whileUp;

    private final KafkaClientService kafka;

    Services(KafkaClientService kafka) {
        this.kafka = kafka;
    }

    /** Starts the services, runs the work once they all listen, and stops them. */
    static void run(Map<String, String> settings, Path log, Retry.Work work) {
        settings.forEach(System::setProperty);
        whileUp = work;
        AtomicReference<@Nullable Throwable> failed = new AtomicReference<>();
        Quarkus.run(Services.class, (status, failure) -> failed.set(failure));
        Throwable failure = failed.get();
        if (failure instanceof Refusal refusal) {
            throw refusal;
        }
        if (failure != null) {
            throw new Refusal("Varve's services failed: " + Retry.cause(failure) + "\nThe details are in " + log + ".");
        }
    }

    @Override
    public int run(String... args) throws Exception {
        awaitPartitions();
        Objects.requireNonNull(whileUp).run();
        return 0;
    }

    /** So that the first command doesn't wait for consumer groups to form. */
    private void awaitPartitions() {
        Uni.join()
                .all(kafka.getConsumerChannels().stream()
                        .flatMap(channel -> kafka.getConsumers(channel).stream())
                        .map(consumer -> Uni.createFrom()
                                .deferred(consumer::getAssignments)
                                .repeat()
                                .withDelay(Duration.ofMillis(20))
                                .whilst(partitions -> partitions.isEmpty())
                                .collect()
                                .last())
                        .toList())
                .andFailFast()
                .await()
                .atMost(LONGEST_JOIN);
    }
}
