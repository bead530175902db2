package dev.varve.importworker.stream.kafka;

/** A batch of records ends once it has reached either limit. */
public record BatchSize(int records, long bytes) {
    public static final BatchSize LARGE = new BatchSize(20_000, 16 << 20);
    public static final BatchSize SMALL = new BatchSize(1_000, 1 << 20);
}
