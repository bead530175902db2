package dev.varve.e2e.capture.audit;

import static dev.varve.e2e.harness.VarveClient.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.capture.audit.AuditedTable.Column;
import dev.varve.e2e.harness.CommandResult;
import dev.varve.e2e.harness.Dice;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.model.json.Json;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A database under a {@link Workload}, and what its owner and Varve's user do to it. A change of the schema returns
 * what the user does next, so that a fault can come in between.
 */
final class AuditedSource implements AutoCloseable {
    interface Sequel {
        void run() throws Exception;
    }

    private static final int IDLE_ROWS = 4000;

    final SourceServer server;
    final Workload workload;
    private final VarveClient varve;
    private final Dice dice;
    private final String name;
    private final List<AuditedTable> tables = new ArrayList<>();

    AuditedSource(VarveClient varve, SourceServer server, Dice dice) throws SQLException {
        this.varve = varve;
        this.server = server;
        this.dice = dice;
        this.name = VarveClient.fresh(server.engine());
        this.workload = new Workload(server, name, tables);
        server.createDatabase(name);
        varve.secret(name, SourceServer.PASSWORD);
    }

    /** Captures a new table while a transaction that has written it is open, and returns once its snapshot has begun. */
    Sequel addTable() throws Exception {
        AuditedTable table = createTable();
        if (tables.size() == 1) {
            workload.start(dice);
        }
        try (Connection open = workload.begin(List.of(
                table.upsert(server, AuditedTable.BUSY_ROWS + 1, dice),
                "DELETE FROM " + table.name + " WHERE id = " + (AuditedTable.BUSY_ROWS + 2)))) {
            apply();
            // A capture that doesn't wait for this transaction takes its snapshot now.
            varve.attempt("wait", table.entity, "--timeout", 2);
            open.commit();
        }
        eventually()
                .pollInterval(Duration.ofMillis(20))
                .until(() -> !varve.rows("""
                        SELECT 1 FROM stg.captured_table
                        WHERE source = '%s' AND name IN ('%s', 'public.%2$s') AND snapshot > 0""".formatted(name, table.name)).isEmpty());
        table.capturedAfter = lastAuditRow();
        return () -> {};
    }

    private AuditedTable createTable() throws Exception {
        String tableName = "t" + tables.size();
        AuditedTable table = new AuditedTable(
                tableName, name + "_" + tableName, dice.shuffled(server.types()).subList(0, 5));
        workload.alter(() -> {
            tables.add(table);
            return Stream.of(
                            List.of(table.create()),
                            table.auditTriggers(server),
                            List.of(table.insertIdleRows(IDLE_ROWS)),
                            IntStream.rangeClosed(1, AuditedTable.BUSY_ROWS)
                                    .mapToObj(id -> table.upsert(server, id, dice))
                                    .toList())
                    .flatMap(List::stream)
                    .toList();
        });
        return table;
    }

    Sequel addUnreadColumn() throws Exception {
        AuditedTable table = dice.oneOf(tables);
        String place = server.engine().equals("mariadb") && dice.percent(50) ? " AFTER id" : "";
        String alter =
                "ALTER TABLE %s ADD %s int DEFAULT 7%s".formatted(table.name, VarveClient.fresh("unread"), place);
        workload.alter(() -> List.of(alter));
        return () -> {};
    }

    /** Adds a column with values and then a property for it, which Varve must fill without a new version. */
    Sequel addProperty() throws Exception {
        AuditedTable table = dice.oneOf(tables);
        ColumnType type = dice.oneOf(server.types());
        String value = type.literals().apply(dice);
        workload.alter(() -> {
            String column = table.addColumn(type).name();
            return List.of(
                    "ALTER TABLE %s ADD %s %s".formatted(table.name, column, type.sql()),
                    "UPDATE %s SET %s = %s WHERE id <= %d"
                            .formatted(table.name, column, value, AuditedTable.BUSY_ROWS + 9));
        });
        return () -> {
            apply();
            catchUp();
            workload.alter(() -> {
                table.columns.get(table.columns.size() - 1).audited = true;
                // The update changes nothing, but has the triggers record the new column.
                return withTriggers(
                        table,
                        List.of(),
                        "UPDATE %s SET id = id WHERE id <= %d".formatted(table.name, AuditedTable.BUSY_ROWS + 19));
            });
        };
    }

    Sequel renameColumn() throws Exception {
        AuditedTable table = dice.oneOf(tables);
        Column column = dice.oneOf(table.auditedColumns());
        String old = column.name();
        workload.alter(() -> {
            column.names.add(0, old + "r");
            return withTriggers(
                    table, List.of("ALTER TABLE %s RENAME COLUMN %s TO %s".formatted(table.name, old, column.name())));
        });
        boolean userWaitsForTheStop = dice.percent(50);
        return () -> {
            if (userWaitsForTheStop) {
                awaitStop(table, old);
            }
            apply();
        };
    }

    /** The property is omitted only once its import has stopped: before that, the column's last changes are unread. */
    Sequel dropColumn() throws Exception {
        AuditedTable table = dice.oneOf(tables);
        if (table.auditedColumns().size() == 1) {
            return addProperty();
        }
        Column column = dice.oneOf(table.auditedColumns());
        catchUp();
        workload.alter(() -> {
            column.dropped = true;
            return withTriggers(table, List.of("ALTER TABLE %s DROP %s".formatted(table.name, column.name())));
        });
        return () -> {
            awaitStop(table, column.name());
            apply();
        };
    }

    /** No row trigger sees a truncate, so the test records its deletes. */
    Sequel truncate() throws Exception {
        AuditedTable table = dice.oneOf(tables);
        workload.alter(() -> List.of(
                "INSERT INTO audit (txn, tbl, id, deleted) SELECT %s, '%s', id, true FROM %2$s"
                        .formatted(server.transactionNumber(), table.name),
                "TRUNCATE " + table.name));
        return () -> {};
    }

    private List<String> withTriggers(AuditedTable table, List<String> before, String... after) {
        return Stream.of(before, table.auditTriggers(server), List.of(after))
                .flatMap(List::stream)
                .toList();
    }

    /** Stops the workload, and compares each entity with the audit table. Returns how many versions busy rows have. */
    int verify() throws Exception {
        workload.close();
        catchUp();
        int versions = 0;
        for (AuditedTable table : tables) {
            try (Connection source = server.connect(name);
                    Connection warehouse = varve.database().connect()) {
                AuditOracle oracle = new AuditOracle(table, source, warehouse);
                List<String> differences = oracle.differences();
                assertThat(differences.stream().limit(3))
                        .as(
                                "%d keys differ, of a table with %s",
                                differences.size(),
                                table.columns.stream()
                                        .map(column -> column.type.sql())
                                        .toList())
                        .isEmpty();
                versions += oracle.versionsOfBusyRows();
            }
            assertThat(varve.json("rejects", table.entity)).isEmpty();
            varve.run("check", table.entity);
        }
        return versions;
    }

    private void apply() {
        Object login = Map.of(
                "host",
                "127.0.0.1",
                "port",
                server.port(),
                "database",
                name,
                "user",
                SourceServer.USER,
                "password_secret",
                name);
        varve.apply(Json.write(Map.of(
                "sources", List.of(Map.of("name", name, server.engine(), login)),
                "entities",
                        tables.stream().map(table -> table.declaration(name)).toList())));
    }

    /** A wait may still tell of a connection that was cut, so it is tried again. */
    private void catchUp() {
        eventually().untilAsserted(() -> {
            CommandResult outcome = waitFor(tables);
            assertThat(outcome.status()).as(outcome.text()).isZero();
        });
        tables.forEach(table -> table.snapshotted = true);
    }

    private void awaitStop(AuditedTable table, String column) {
        eventually()
                .untilAsserted(() -> assertThat(waitFor(List.of(table)).err()).contains("'" + column + "'"));
    }

    private CommandResult waitFor(List<AuditedTable> some) {
        return varve.attempt(
                Stream.concat(Stream.of("wait", "--timeout", 100), some.stream().map(table -> table.entity))
                        .toArray());
    }

    private long lastAuditRow() throws SQLException {
        try (Connection connection = server.connect(name);
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT max(seq) FROM audit")) {
            row.next();
            return row.getLong(1);
        }
    }

    @Override
    public void close() throws Exception {
        workload.close();
        tables.forEach(table -> varve.attempt("delete", table.entity, "--force"));
    }
}
