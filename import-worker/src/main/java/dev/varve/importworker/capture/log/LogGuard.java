package dev.varve.importworker.capture.log;

import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.SessionOutdated;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Knows how one kind of database's log can lack changes, and marks a table as stale when that has happened. The
 * capture then reads the table again. A session has one guard, and calls it in the order of these methods.
 */
public interface LogGuard {
    /** Turns the records of one engine into committed changes. */
    @FunctionalInterface
    interface Interpreter {
        /** Takes the next batch, and the source's present time in microseconds. */
        void read(List<SourceRecord> records, long serverClock) throws Exception;
    }

    /** The log has just been begun anew. */
    default void afterStartingOver() throws SQLException {}

    /** The session will read on from that stored position. No engine is running yet. */
    default void beforeResuming(LogPosition position) throws SQLException {}

    /** Throws {@link SessionOutdated} if the session must start again before it can trust the log. */
    default void beforeRound() throws SQLException {}

    /** A new engine starts, whose changes go to that sink. */
    Interpreter interpreter(ChangeSink sink);

    /** Those tables are streamed from now on. It is called in every round, before the log is read to its end. */
    void follow(Collection<CapturedTable> streamed) throws SQLException;

    /** Whether foreign keys can change the table's rows without any event in the log. */
    default boolean hasCascades(String table) {
        return false;
    }
}
