package dev.varve.importworker.capture.source;

import dev.varve.importworker.capture.mysql.MySqlDatabase;
import dev.varve.importworker.capture.mysql.binlog.Cascade;
import dev.varve.importworker.capture.postgres.PostgresDatabase;
import dev.varve.protocol.message.Query;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.connect.source.SourceRecord;

/** A connection to a database that Varve captures, for all that Debezium's engine doesn't do. */
public interface SourceDatabase extends AutoCloseable {
    /** A point in the log that a stream passes once it has read all that was committed before. */
    @FunctionalInterface
    interface Mark {
        /** Whether a stream that delivers this record, which is no change, has come that far. */
        boolean isReachedBy(SourceRecord record);
    }

    /** An open transaction, and how a user finds it. */
    record Writer(String description) {}

    /**
     * That the server purges its log too soon, and the remedy.
     *
     * @param refused whether it does so at once, so that no import should begin to rely on it
     */
    record ShortRetention(String message, boolean refused) {}

    /**
     * Connects.
     *
     * @param publication the name of this source's publication on PostgreSQL
     * @throws dev.varve.model.error.Refusal if the database can't be reached
     */
    static SourceDatabase open(SourceLogin login, String publication) throws SQLException {
        return switch (login.source().engine()) {
            case POSTGRES -> new PostgresDatabase(login, publication);
            case MYSQL, MARIADB -> new MySqlDatabase(login);
        };
    }

    /** The settings and privileges that the server lacks, each with its remedy. */
    List<String> problems() throws SQLException;

    /** Whether each update and delete in the log has all of its row's values, old and new. */
    default boolean logsWholeRows() {
        return this instanceof MySqlDatabase;
    }

    default Optional<ShortRetention> shortRetention() throws SQLException {
        return Optional.empty();
    }

    /** Differs once PostgreSQL's publication has been altered, other than by listing tables. */
    default String publicationVersion() throws SQLException {
        return "";
    }

    /** For each table in PostgreSQL's publication, an id that differs once it has been taken out and added again. */
    default Map<String, String> publicationListings() throws SQLException {
        return Map.of();
    }

    /**
     * By table, a text that differs after DDL which can change its rows and leave its fingerprint the same. Only
     * PostgreSQL needs it, since a binary log has the DDL itself.
     */
    default Map<String, String> revisions(Collection<String> tables) throws SQLException {
        return Map.of();
    }

    /** The columns that PostgreSQL logs, unless a column list or an option of its publication leaves them out. */
    default List<String> publishableColumns(String table) throws SQLException {
        return List.of();
    }

    /** The foreign keys that can change a table's rows without any event in the log, directly or through its parents. */
    default List<Cascade> cascades(String table) throws SQLException {
        return List.of();
    }

    /** Changes nothing. */
    List<SourceTable> inspect(Collection<String> tables) throws SQLException;

    /** Makes the log carry those of the tables that it can carry without harm, and no others; then inspects them. */
    List<SourceTable> publish(Collection<String> tables) throws SQLException;

    SourceValues values();

    Query.Shape describe(String table) throws SQLException;

    Query.Sample sample(String table, int rows) throws SQLException;

    /** Whether the log still has everything from that position on. */
    boolean holds(LogPosition position) throws SQLException;

    /** Where the log is kept from, if that lies past the position: its start was purged, or a slot was read on. */
    default Optional<LogPosition> movedOn(LogPosition position) throws SQLException {
        return Optional.empty();
    }

    /** Prepares the server for a stream from that position, while none is running. */
    default void resume(LogPosition position) throws SQLException {}

    /** The open transactions that have written to those tables, where the log may lack some of what they wrote. */
    default List<Writer> writers(Collection<String> tables) throws SQLException {
        return List.of();
    }

    /** The log's present end. PostgreSQL creates a slot of that name to keep what follows. */
    LogPosition begin(String slot) throws SQLException;

    /** The last point between transactions at or before an offset of Debezium's. */
    LogPosition advance(LogPosition position, Map<String, ?> offset);

    Mark mark() throws SQLException;

    /** The bytes of its log that the server keeps for Varve alone. A binary log is kept for a time, whoever reads it. */
    default OptionalLong heldBack() throws SQLException {
        return OptionalLong.empty();
    }

    /** The server's clock in microseconds. */
    long clock() throws SQLException;

    @Override
    void close() throws SQLException;
}
