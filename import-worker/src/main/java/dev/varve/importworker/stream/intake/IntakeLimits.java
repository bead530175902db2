package dev.varve.importworker.stream.intake;

/**
 * How much one step of an {@link Intake} takes on, which bounds its memory. What is staged in the end does not depend
 * on them.
 *
 * @param rows of the source rows that wait to be settled
 * @param spans of joined rows, counting each stretch of time in which one doesn't change
 * @param bytes of the values that are mapped
 */
public record IntakeLimits(int rows, int spans, long bytes) {
    public static final IntakeLimits DEFAULT = new IntakeLimits(5_000, 30_000, 16 << 20);
}
