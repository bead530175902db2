package dev.varve.importworker.stream.kafka;

/** A batch of records ends once it has reached either limit. */
public record RecordBatchSize(int records, long bytes) {
    public static final RecordBatchSize LARGE = new RecordBatchSize(20_000, 16 << 20);
    public static final RecordBatchSize SMALL = new RecordBatchSize(1_000, 1 << 20);
}
