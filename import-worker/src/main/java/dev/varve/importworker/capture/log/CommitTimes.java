package dev.varve.importworker.capture.log;

import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.mysql.binlog.BinlogNote;
import dev.varve.importworker.capture.mysql.binlog.BinlogPoint;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Gives each commit of a log an instant of its own, in microseconds. PostgreSQL's commits have one already. A binary
 * log mostly has whole seconds, so three commits at 10:00:03 count at 10:00:03.000000, .000001 and .000002.
 *
 * <p>Every transaction of the server is counted, whichever tables are captured. So a stream that resumes at a position,
 * with the time {@link #before} it, dates each commit as it did the first time.
 */
final class CommitTimes {
    /** A session can set its own clock. A time that lies further ahead would drag all later commits along. */
    private static final long FURTHEST_AHEAD = TimeUnit.MINUTES.toMicros(1);

    private long latest;
    private long beforeLatest;

    /** Where the binary log's transaction with the latest time starts. */
    private @Nullable BinlogPoint latestStart;

    CommitTimes(long latest) {
        this.latest = latest;
    }

    void begin(BinlogNote.Transaction transaction, long serverClock) {
        long logged = transaction.micros() > serverClock + FURTHEST_AHEAD ? 0 : transaction.micros();
        beforeLatest = latest;
        latest = Math.max(logged, latest + 1);
        latestStart = transaction.start();
    }

    /** Writes its transaction's time into a change from a binary log. */
    void date(SourceRecord change) {
        if (latestStart == null) {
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
        latestStart = null;
        latest = Math.max(earliest, latest + 1);
        return latest;
    }

    /** The latest time given before that offset, which lies at the start or the end of the latest transaction. */
    long before(Map<String, ?> offset) {
        return latestStart != null && latestStart.compareTo(BinlogPoint.of(offset)) >= 0 ? beforeLatest : latest;
    }
}
