package dev.varve.fold.timeline;

import dev.varve.fold.observation.FileJob;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One import's chain of full exports. Each export of the chain stores only how it differs from the one before it: its
 * new and changed rows, and a mark for each key that it lacks. {@link FileSteps} reads the chain back as if every row
 * were there, so the chain only saves space and work. Any other file stores all its rows.
 */
public final class ExportChain {
    /** Files with fewer rows gain nothing from a chain. */
    public static final int DEFAULT_LEAST_ROWS = 100;

    private final List<FileJob> exports;
    private final int leastRows;

    /** {@code jobs} are the entity's file jobs, of all imports, in the order of their batches. */
    public ExportChain(int importId, List<FileJob> jobs, int leastRows) {
        this.exports = jobs.stream()
                .filter(job -> job.importId() == importId && job.chained())
                .toList();
        this.leastRows = leastRows;
    }

    /** In the order of their batches. Undone ones are included, since later exports build on their rows. */
    public List<FileJob> exports() {
        return exports;
    }

    /** The export that the next one is compared with. */
    public @Nullable FileJob head() {
        return exports.isEmpty() ? null : exports.get(exports.size() - 1);
    }

    /**
     * Whether a file becomes the next head. It doesn't if it is small, if it is dated before the head, or if it looks
     * like a file of changes: no {@code clear}, and under half the head's rows. Don't ask for a file whose rows have
     * times of their own, which is never chained.
     *
     * @param rowCount gives the number of rows in a job's file
     */
    public boolean takes(long time, boolean clear, long rows, ToLongFunction<FileJob> rowCount) {
        FileJob head = head();
        return rows >= leastRows
                && (head == null || (head.time() <= time && (clear || 2 * rows >= rowCount.applyAsLong(head))));
    }
}
