package dev.varve.importworker.stream.intake;

/** Thrown if a batch's events don't fit in memory with the earlier values that they need. The caller takes fewer. */
public final class BatchTooLarge extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int fitting;

    /** {@code fitting} is about how many events had room. A batch of one event is never too large. */
    BatchTooLarge(int fitting) {
        super(null, null, false, false);
        this.fitting = fitting;
    }

    /** How many of the batch's records to try next. */
    public int fewerThan(int records) {
        return Math.max(1, Math.min(fitting - 1, records / 2));
    }
}
