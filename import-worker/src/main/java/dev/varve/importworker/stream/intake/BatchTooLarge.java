package dev.varve.importworker.stream.intake;

/** A batch's events don't fit in memory with the earlier values that they are mapped with. Fewer must be taken. */
public final class BatchTooLarge extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int fitting;

    /** About {@code fitting} events had room. The batch has at least two. */
    BatchTooLarge(int fitting) {
        super(null, null, false, false);
        this.fitting = fitting;
    }

    /** How many of the batch's records to try next. */
    public int fewerThan(int records) {
        return Math.max(1, Math.min(fitting - 1, records / 2));
    }
}
