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
 * places in its log. Each kind of database extends it, together with {@link SourceTables} and {@link SourceValues}.
 */
public abstract class SourceDatabase implements AutoCloseable {
    protected final SourceConnection server;
    private final SourceLogin login;
    private final String identity;

    protected SourceDatabase(SourceLogin login, String identity, SourceConnection server) {
        this.login = login;
        this.identity = identity;
        this.server = server;
    }

    /** The end of the log at some moment. A stream that reaches it has read all that was committed before. */
    @FunctionalInterface
    public interface Mark {
        /** Takes a record that is no change, such as a heartbeat. */
        boolean isReachedBy(SourceRecord record);
    }

    /**
     * A finding that the server purges its log too soon, with the remedy.
     *
     * @param refused whether the server purges it at once, so that {@code varve apply} refuses the source
     */
    public record ShortRetention(String message, boolean refused) {}

    public SourceLogin login() {
        return login;
    }

    public Source.Database source() {
        return login.source();
    }

    /** The name under which this installation appears at the source: in slots, publications and Debezium's engines. */
    public String identity() {
        return identity;
    }

    public abstract SourceTables tables();

    public abstract SourceValues values();

    /** The settings and privileges that the server lacks, each with its remedy. */
    public abstract List<String> problems() throws SQLException;

    public Optional<ShortRetention> shortRetention() throws SQLException {
        return Optional.empty();
    }

    /**
     * The settings of Debezium's connector for this kind of database.
     *
     * @param unloggedColumns those to leave out, as {@code table.column}
     * @param readsLog false for an engine that reads only tables
     */
    public abstract Map<String, String> connectorSettings(
            Collection<String> tables, List<String> unloggedColumns, LogPosition position, boolean readsLog)
            throws SQLException;

    /** Whether each update and delete in the log has all of its row's values, old and new. */
    public abstract boolean logsWholeRows();

    /** Whether the log names no columns, so that Debezium must follow the tables' DDL to read it. */
    public abstract boolean needsSchemaHistory();

    /** Whether the log still has everything from that position on. */
    public abstract boolean holds(LogPosition position) throws SQLException;

    /** For a position that the log no longer holds, the earliest later one that it does. Empty if it is another log. */
    public abstract Optional<LogPosition> earliestAfter(LogPosition position) throws SQLException;

    /**
     * Why changes are missing from the log, as the end of a warning.
     *
     * @param partly whether reading goes on {@linkplain #earliestAfter later in the same log}
     */
    public abstract String whyLogWasLost(boolean partly) throws SQLException;

    /** A name for {@link #begin}, if this kind of database keeps its log only for a replication slot. */
    public @Nullable String newSlotName() {
        return null;
    }

    /** Has the server keep its log from its present end on, and returns that position. */
    public abstract LogPosition begin(@Nullable String slot) throws SQLException;

    /** The last point between transactions at or before an offset of Debezium's, and never before the position. */
    public abstract LogPosition advance(LogPosition position, Map<String, ?> offset);

    public abstract Mark mark() throws SQLException;

    /**
     * The fields of an event's {@code source} block that name the connector and place a snapshot's event in the log.
     * Readers must sort it after every change before the position and before every later one.
     *
     * @param step orders the events of one snapshot; 1 or more
     */
    public abstract Map<String, Object> snapshotPlace(LogPosition position, int step);

    /** The bytes of log that the server keeps for Varve alone. Empty if it keeps its log for a time, whoever reads. */
    public OptionalLong heldBackBytes() throws SQLException {
        return OptionalLong.empty();
    }

    /** The server's clock in microseconds. */
    public abstract long clock() throws SQLException;

    @Override
    public void close() throws SQLException, IOException {
        try (login) {
            server.close();
        }
    }
}
