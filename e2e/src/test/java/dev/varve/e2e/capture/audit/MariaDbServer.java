package dev.varve.e2e.capture.audit;

import static java.util.stream.Collectors.joining;

import dev.varve.e2e.capture.MariaDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A MariaDB server, whose restart is a crash. */
final class MariaDbServer implements SourceServer {
    private static final String TIMESTAMP = "IF(YEAR($) = 0, NULL, DATE_FORMAT($, '%Y-%m-%d %H:%i:%s.%f'))";
    private static final List<ColumnType> TYPES = List.of(
            ColumnType.of("varchar(40)", "text", "$", "''", "'NULL'", "' Tromsø '", "'it''s \"😀\"'"),
            new ColumnType("text", "text", "$", dice -> "repeat(md5(%d), 300)".formatted(dice.between(1, 99)), false),
            ColumnType.of("char(8)", "text", "$", "'a'", "'b c'", "'12345678'"),
            ColumnType.of("enum('plain', 'it''s', 'a,b')", "text", "CONCAT($)", "'plain'", "'it''s'", "'a,b'"),
            ColumnType.of("bigint", "integer", "CONCAT($)", "0", "-9223372036854775807", "9223372036854775807"),
            ColumnType.of("int unsigned", "integer", "CONCAT($)", "0", "4294967295"),
            ColumnType.of("bigint unsigned", "decimal", "CONCAT($)", "1", "18446744073709551615"),
            ColumnType.of("decimal(30,6)", "decimal", "CONCAT($)", "0", "-0.000001", "123456789012345678901234.5"),
            // The server prints six digits of a float, so these have no more.
            ColumnType.of("float", "decimal", "CONCAT($)", "0.1", "3.14", "-1234.5"),
            ColumnType.of("double", "decimal", "CONCAT($)", "0.1", "-1e-7", "123456.789012345"),
            ColumnType.of(
                    "date", "date", "IF(YEAR($) = 0, NULL, CONCAT($))", "'0000-00-00'", "'1500-06-01'", "'2026-10-28'"),
            ColumnType.of(
                    "datetime(6)",
                    "timestamp",
                    TIMESTAMP,
                    "'0000-00-00'",
                    "'1500-06-01 12:00'",
                    "'1969-12-31 23:59:59.999999'",
                    "'2026-03-29 02:30'"),
            ColumnType.of(
                    "timestamp(6) NULL",
                    "timestamp",
                    TIMESTAMP,
                    "'1970-01-01 00:00:01'",
                    "'2026-10-25 02:30:00.000001'"));

    private final MariaDb server;

    MariaDbServer(Path folder) throws Exception {
        server = new MariaDb(Files.createDirectories(folder));
        server.execute("""
                CREATE USER %1$s@'127.0.0.1' IDENTIFIED BY '%2$s';
                GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %1$s@'127.0.0.1'""".formatted(USER, PASSWORD));
    }

    @Override
    public String engine() {
        return "mariadb";
    }

    @Override
    public int port() {
        return server.port;
    }

    @Override
    public List<ColumnType> types() {
        return TYPES;
    }

    @Override
    public void createDatabase(String database) throws SQLException {
        server.execute("""
                CREATE DATABASE %1$s;
                CREATE TABLE %1$s.audit (seq serial PRIMARY KEY, txn bigint, tbl text, id int, deleted boolean, state text)""".formatted(database));
    }

    @Override
    public Connection connect(String database) throws SQLException {
        Connection connection = server.connect();
        connection.setCatalog(database);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET time_zone = '+00:00', sql_mode = ''");
        }
        return connection;
    }

    @Override
    public String numberTransaction(long number) {
        return "SET @txn = " + number;
    }

    @Override
    public String transactionNumber() {
        return "@txn";
    }

    @Override
    public String jsonObject(String namesAndValues) {
        return "JSON_OBJECT(%s)".formatted(namesAndValues);
    }

    @Override
    public List<String> auditTriggers(String table, String newState) {
        String trigger = "CREATE OR REPLACE TRIGGER audit_%1$s_%2$s AFTER %2$s ON %1$s FOR EACH ROW BEGIN %3$s END";
        String deleted =
                "INSERT INTO audit (txn, tbl, id, deleted) VALUES (@txn, '%s', OLD.id, true);".formatted(table);
        String stated = "INSERT INTO audit (txn, tbl, id, deleted, state) VALUES (@txn, '%s', NEW.id, false, %s);"
                .formatted(table, newState);
        return List.of(
                trigger.formatted(table, "INSERT", stated),
                trigger.formatted(table, "UPDATE", "IF OLD.id <> NEW.id THEN " + deleted + " END IF; " + stated),
                trigger.formatted(table, "DELETE", deleted));
    }

    @Override
    public String upsert(String insert, List<String> columns) {
        return columns.stream()
                .map(column -> column + " = VALUES(" + column + ")")
                .collect(joining(", ", insert + " ON DUPLICATE KEY UPDATE ", ""));
    }

    @Override
    public void restart() throws IOException {
        server.crashAndRecover();
    }

    @Override
    public void cutConnections() throws SQLException {
        server.execute("KILL CONNECTION USER " + USER);
    }

    @Override
    public void close() {
        server.close();
    }
}
