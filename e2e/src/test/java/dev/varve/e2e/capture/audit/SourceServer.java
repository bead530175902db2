package dev.varve.e2e.capture.audit;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A real database server to capture, and the SQL in which it differs from the other kind. */
interface SourceServer extends AutoCloseable {
    /** The role that Varve logs in as, and its password. Nothing else uses it. */
    String USER = "cdc";

    String PASSWORD = "sesame";

    /** Its key in a model file. */
    String engine();

    int port();

    List<ColumnType> types();

    /** With an empty table {@code audit (seq, txn, tbl, id, deleted, state)}. */
    void createDatabase(String database) throws SQLException;

    Connection connect(String database) throws SQLException;

    /** A statement after which the triggers take that number for the connection's transaction. */
    String numberTransaction(long number);

    /** An expression for that number. */
    String transactionNumber();

    /** An expression for a JSON object, from a list such as {@code 'a', 1, 'b', 2}. */
    String jsonObject(String namesAndValues);

    /**
     * Statements after which every change of the table is written to the audit table.
     *
     * @param newState an expression for the JSON object of the row {@code NEW}
     */
    List<String> auditTriggers(String table, String newState);

    /** An insert that changes those columns instead, where the key exists. */
    String upsert(String insert, List<String> columns);

    void restart() throws Exception;

    /** Ends all of Varve's connections. */
    void cutConnections() throws SQLException;
}
