package dev.varve.importworker.capture.log;

import dev.varve.importworker.capture.engine.ChangeRecords;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Gives each commit of a log an instant of its own, in microseconds. PostgreSQL's commits have one already. A binary
 * log mostly has whole seconds, so three commits at 10:00:03 count at 10:00:03.000000, .000001 and .000002.
 *
 * <p>Every transaction of the server is counted, whichever tables are captured. So a stream that resumes at a position,
 * with the time {@link #before} it, dates each commit as it did the first time.
 */
public final class CommitTimes {
    /** A session can set its own clock. A time further ahead is ignored, or it would drag all later commits along. */
    private static final long FURTHEST_AHEAD = TimeUnit.MINUTES.toMicros(1);

    private long latest;
    private long beforeLatest;

    /** What {@link #begin} was given for the latest transaction. Null while changes keep their own times. */
    private @Nullable Predicate<Map<String, ?>> isReadAgainFrom;

    public CommitTimes(long latest) {
        this.latest = latest;
    }

    /**
     * Chooses the time of a transaction that starts. A log whose commit times are exact needn't call this.
     *
     * @param isReadAgainFrom whether a stream that resumes at an offset of Debezium's would read this transaction again
     */
    public void begin(long loggedMicros, long serverClock, Predicate<Map<String, ?>> isReadAgainFrom) {
        beforeLatest = latest;
        latest = Math.max(loggedMicros > serverClock + FURTHEST_AHEAD ? 0 : loggedMicros, latest + 1);
        this.isReadAgainFrom = isReadAgainFrom;
    }

    /** Writes the time that {@link #begin} chose into a change. If none was chosen, the change keeps its own. */
    public void date(SourceRecord change) {
        if (isReadAgainFrom == null) {
            latest = Math.max(latest, ChangeRecords.time(change));
        } else {
            ChangeRecords.setTime(change, latest);
        }
    }

    long latest() {
        return latest;
    }

    /** Takes an instant between two transactions, for a snapshot. */
    long reserve(long earliest) {
        isReadAgainFrom = null;
        latest = Math.max(earliest, latest + 1);
        return latest;
    }

    /** The latest time given before that offset, which must lie at the start or the end of the latest transaction. */
    long before(Map<String, ?> offset) {
        return isReadAgainFrom != null && isReadAgainFrom.test(offset) ? beforeLatest : latest;
    }
}
