package dev.varve.importworker.stream.pipeline;

import dev.varve.importworker.stream.intake.IntakeLimits;

/** How many records a {@link TestStream} takes at once, and how much its intake does in one step. */
public enum BatchSize {
    ONE(1, new IntakeLimits(1, 1, 300)),
    SEVEN(7, new IntakeLimits(7, 7, 2_100)),
    DEFAULT(20_000, IntakeLimits.DEFAULT);

    final int records;
    final IntakeLimits limits;

    BatchSize(int records, IntakeLimits limits) {
        this.records = records;
        this.limits = limits;
    }
}
