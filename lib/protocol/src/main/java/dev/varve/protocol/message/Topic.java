package dev.varve.protocol.message;

import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The topics through which the services talk. */
public enum Topic {
    MODELS("varve.models", 1, null),
    JOBS("varve.jobs", 6, Duration.ofDays(7)),
    /** Stays empty. The import workers' consumer group on it spreads the streams over them. */
    STREAM_SHARES("varve.stream-shares", 12, Duration.ofDays(7)),
    JOB_REPORTS("varve.job-reports", 1, Duration.ofDays(7)),
    STAGED("varve.staged", 6, Duration.ofDays(7)),
    LOAD_LOGS("varve.load-logs", 6, Duration.ofDays(30)),
    QUESTIONS("varve.questions", 6, Duration.ofHours(1)),
    ANSWERS("varve.answers", 1, Duration.ofHours(1)),
    EXPRESSION_REQUESTS("varve.expression-requests", 6, Duration.ofHours(1)),
    EXPRESSION_RESULTS("varve.expression-results", 1, Duration.ofHours(1));

    private final String kafkaName;
    private final int partitions;
    private final @Nullable Duration retention;

    Topic(String kafkaName, int partitions, @Nullable Duration retention) {
        this.kafkaName = kafkaName;
        this.partitions = partitions;
        this.retention = retention;
    }

    /** The topic with that name in Kafka, which must be one of these. */
    public static Topic named(String kafkaName) {
        return Arrays.stream(values())
                .filter(topic -> topic.kafkaName.equals(kafkaName))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(kafkaName));
    }

    public String kafkaName() {
        return kafkaName;
    }

    public int partitions() {
        return partitions;
    }

    /** Null for a compacted topic. */
    public @Nullable Duration retention() {
        return retention;
    }
}
