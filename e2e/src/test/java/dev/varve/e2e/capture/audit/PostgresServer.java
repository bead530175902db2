package dev.varve.e2e.capture.audit;

import static java.util.stream.Collectors.joining;

import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.FreePort;
import dev.varve.postgres.EmbeddedPostgres;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A PostgreSQL server beside Varve's own, so that either can restart without the other. */
final class PostgresServer implements SourceServer {
    private static final String TIMESTAMP = "'YYYY-MM-DD HH24:MI:SS.US'";
    private static final List<ColumnType> TYPES = List.of(
            ColumnType.of("varchar(40)", "text", "$", "''", "'NULL'", "' Tromsø '", "'it''s \"😀\"'"),
            // Too large for a page, even when compressed.
            new ColumnType(
                    "text",
                    "text",
                    "$",
                    dice -> "(SELECT string_agg(md5((n + %d)::text), '') FROM generate_series(1, 300) n)"
                            .formatted(dice.between(1, 99)),
                    true),
            ColumnType.of("char(8)", "text", "$::text", "'a'", "'b c'", "'12345678'"),
            ColumnType.of("bigint", "integer", "$::text", "0", "-9223372036854775807", "9223372036854775807"),
            ColumnType.of("numeric(30,6)", "decimal", "$::text", "0", "-0.000001", "123456789012345678901234.5"),
            ColumnType.of("money", "decimal", "$::numeric::text", "'0'", "'-12.34'", "'92233720368547758.07'"),
            ColumnType.of("float8", "decimal", "$::text", "0.1", "-1e-7", "123456.789012345"),
            ColumnType.of("boolean", "boolean", "$::text", "true", "false"),
            ColumnType.of("date", "date", "$::text", "'0001-01-01'", "'1582-10-10'", "'2026-10-28'"),
            ColumnType.of(
                    "timestamp",
                    "timestamp",
                    "to_char($, " + TIMESTAMP + ")",
                    "'0001-01-01'",
                    "'1500-06-01 12:00'",
                    "'1969-12-31 23:59:59.999999'",
                    "'2026-03-29 02:30'"),
            ColumnType.of(
                    "timestamptz",
                    "timestamp",
                    "to_char($ AT TIME ZONE 'UTC', " + TIMESTAMP + ")",
                    "'1500-06-01 12:00Z'",
                    "'2026-10-25 02:30:00.000001+02'"),
            ColumnType.of("uuid", "text", "$::text", "md5('a')::uuid", "md5('b')::uuid"),
            ColumnType.of("jsonb", "text", "$::text", "'null'", "'{\"a\": [1, 2.50]}'"),
            ColumnType.of("text[]", "text", "$::text", "'{}'", "'{a,NULL,\"b c\"}'"));

    private final int port = FreePort.next();
    private final EmbeddedPostgres server;
    private final DatabaseClient administration;

    PostgresServer(Path folder) throws IOException, InterruptedException {
        server = new EmbeddedPostgres(Files.createDirectories(folder), folder.resolve("log"), PASSWORD);
        server.start(port);
        administration = new DatabaseClient(URI.create(server.url(port)));
        administration.execute("CREATE ROLE %s LOGIN SUPERUSER PASSWORD '%s'".formatted(USER, PASSWORD));
    }

    @Override
    public String engine() {
        return "postgres";
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public List<ColumnType> types() {
        return TYPES;
    }

    @Override
    public void createDatabase(String database) {
        administration.create(database).execute("""
                CREATE TABLE audit (seq bigserial PRIMARY KEY, txn bigint, tbl text, id int, deleted boolean, state text)""");
    }

    @Override
    public Connection connect(String database) throws SQLException {
        return new DatabaseClient(administration.url().resolve("/" + database)).connect();
    }

    @Override
    public String numberTransaction(long number) {
        return "SET audit.txn = " + number;
    }

    @Override
    public String transactionNumber() {
        return "current_setting('audit.txn')::bigint";
    }

    @Override
    public String jsonObject(String namesAndValues) {
        return "json_build_object(%s)::text".formatted(namesAndValues);
    }

    @Override
    public List<String> auditTriggers(String table, String newState) {
        return List.of("""
                CREATE OR REPLACE FUNCTION audit_%1$s() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    IF TG_OP = 'DELETE' OR OLD.id <> NEW.id THEN
                        INSERT INTO audit (txn, tbl, id, deleted) VALUES (%2$s, '%1$s', OLD.id, true);
                    END IF;
                    IF TG_OP <> 'DELETE' THEN
                        INSERT INTO audit (txn, tbl, id, deleted, state) VALUES (%2$s, '%1$s', NEW.id, false, %3$s);
                    END IF;
                    RETURN NULL;
                END $$""".formatted(table, transactionNumber(), newState), """
                CREATE OR REPLACE TRIGGER audit AFTER INSERT OR UPDATE OR DELETE ON %1$s
                FOR EACH ROW EXECUTE FUNCTION audit_%1$s()""".formatted(table));
    }

    @Override
    public String upsert(String insert, List<String> columns) {
        return columns.stream()
                .map(column -> column + " = excluded." + column)
                .collect(joining(", ", insert + " ON CONFLICT (id) DO UPDATE SET ", ""));
    }

    @Override
    public void restart() throws IOException, InterruptedException {
        server.stop();
        server.start(port);
    }

    @Override
    public void cutConnections() {
        administration.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '" + USER + "'");
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
