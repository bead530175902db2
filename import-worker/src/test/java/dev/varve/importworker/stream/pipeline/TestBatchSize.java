package dev.varve.importworker.stream.pipeline;

import dev.varve.importworker.stream.intake.IntakeLimits;
import dev.varve.importworker.stream.read.TestStream;

/** How many records a {@link TestStream} takes at once, and how much its intake does in one step. */
public enum TestBatchSize {
    ONE(1),
    SEVEN(7),
    DEFAULT(20_000);

    private static final long BYTES_A_ROW = 300;

    private final int records;

    TestBatchSize(int records) {
        this.records = records;
    }

    public int records() {
        return records;
    }

    public IntakeLimits limits() {
        return this == DEFAULT ? IntakeLimits.DEFAULT : new IntakeLimits(records, records, BYTES_A_ROW * records);
    }
}
