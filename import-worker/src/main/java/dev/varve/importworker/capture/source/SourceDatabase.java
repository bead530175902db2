package dev.varve.importworker.capture.source;

import dev.varve.model.Source;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a captured database, for all that Debezium's engine doesn't do: checking the server, and finding
 * places in its log. Each kind of database implements it, together with {@link SourceTables} and {@link SourceValues}.
 */
public interface SourceDatabase extends AutoCloseable {
    /** The end of the log at some moment. A stream that reaches it has read all that was committed before. */
    @FunctionalInterface
    interface Mark {
        /** Takes a record that is no change, such as a heartbeat. */
        boolean isReachedBy(SourceRecord record);
    }

    /**
     * A finding that the server purges its log too soon, with the remedy.
     *
     * @param refused whether the server purges it at once, so that {@code varve apply} refuses the source
     */
    record ShortRetention(String message, boolean refused) {}

    SourceLogin login();

    default Source.Database source() {
        return login().source();
    }

    /** The name under which this installation appears at the source: in slots, publications and Debezium's engines. */
    String identity();

    SourceTables tables();

    SourceValues values();

    /** The settings and privileges that the server lacks, each with its remedy. */
    List<String> problems() throws SQLException;

    default Optional<ShortRetention> shortRetention() throws SQLException {
        return Optional.empty();
    }

    /**
     * The settings of Debezium's connector for this kind of database.
     *
     * @param unloggedColumns those to leave out, as {@code table.column}
     * @param readsLog false for an engine that reads only tables
     */
    Map<String, String> connectorSettings(
            Collection<String> tables, List<String> unloggedColumns, LogPosition position, boolean readsLog)
            throws SQLException;

    /** Whether each update and delete in the log has all of its row's values, old and new. */
    boolean logsWholeRows();

    /** Whether the log names no columns, so that Debezium must follow the tables' DDL to read it. */
    boolean needsSchemaHistory();

    /** Whether the log still has everything from that position on. */
    boolean holds(LogPosition position) throws SQLException;

    /** For a position that the log no longer holds, the earliest later one that it does. Empty if it is another log. */
    Optional<LogPosition> earliestAfter(LogPosition position) throws SQLException;

    /**
     * Why changes are missing from the log, as the end of a warning.
     *
     * @param partly whether reading goes on {@linkplain #earliestAfter later in the same log}
     */
    String whyLogWasLost(boolean partly) throws SQLException;

    /** A name for {@link #begin}, if this kind of database keeps its log only for a replication slot. */
    default @Nullable String newSlotName() {
        return null;
    }

    /** Has the server keep its log from its present end on, and returns that position. */
    LogPosition begin(@Nullable String slot) throws SQLException;

    /** The last point between transactions at or before an offset of Debezium's, and never before the position. */
    LogPosition advance(LogPosition position, Map<String, ?> offset);

    Mark mark() throws SQLException;

    /**
     * The fields of an event's {@code source} block that name the connector and place a snapshot's event in the log.
     * Readers must sort it after every change before the position and before every later one.
     *
     * @param step orders the events of one snapshot; 1 or more
     */
    Map<String, Object> snapshotPlace(LogPosition position, int step);

    /** The bytes of log that the server keeps for Varve alone. Empty if it keeps its log for a time, whoever reads. */
    default OptionalLong heldBackBytes() throws SQLException {
        return OptionalLong.empty();
    }

    /** The server's clock in microseconds. */
    long clock() throws SQLException;

    /** Closes the login too. */
    @Override
    void close() throws SQLException, IOException;
}
