package dev.varve.importworker.capture.mysql;

import com.google.common.net.InetAddresses;
import dev.varve.importworker.capture.mysql.binlog.BinlogPoint;
import dev.varve.importworker.capture.mysql.binlog.Cascade;
import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.source.SourceConnection;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceLogin;
import dev.varve.importworker.capture.source.SourceTable;
import dev.varve.importworker.capture.source.SourceValues;
import dev.varve.model.Source;
import dev.varve.protocol.message.Query;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** A MySQL or MariaDB source: its settings and its place in the binary log. Varve writes nothing to it. */
public final class MySqlDatabase implements SourceDatabase {
    private static final String FILE = "file";
    private static final String POS = "pos";
    private static final String GTIDS = "gtids";
    private static final long FIRST_EVENT = 4;
    private static final int LACKS_PRIVILEGE = 1227;
    private static final Pattern MAY_REPLICATE =
            Pattern.compile("GRANT .*(ALL PRIVILEGES|REPLICATION (SLAVE|REPLICA)(?! ADMIN)).* ON \\*\\.\\* ");

    /** A server that lacks one of these variables behaves as if it had this value. */
    private static final List<Map.Entry<String, String>> NEEDED = List.of(
            Map.entry("binlog_format", "ROW"),
            Map.entry("binlog_row_image", "FULL"),
            Map.entry("binlog_row_value_options", ""),
            // Without these two, a row's event has no position of its own, and a key's changes lose their order.
            Map.entry("binlog_legacy_event_pos", "ON"),
            Map.entry("binlog_transaction_compression", "OFF"),
            Map.entry("log_bin_compress", "OFF"));

    private final Source.Database source;
    private final SourceConnection link;
    private final MySqlTables tables;
    private final boolean mariaDb;

    public MySqlDatabase(SourceLogin login) throws SQLException {
        this.source = login.source();
        this.link = login.connect();
        this.tables = new MySqlTables(link, source);
        this.mariaDb = source.engine() == Source.Database.Engine.MARIADB;
        try {
            // So that SHOW CREATE TABLE prints each name in backticks.
            link.execute("SET SESSION sql_mode = '', sql_quote_show_create = 1");
        } catch (SQLException e) {
            link.close();
            throw e;
        }
    }

    private record End(String file, long position, String onlyDatabases, String ignoredDatabases, String gtids) {}

    @Override
    public List<String> problems() throws SQLException {
        if (link.text("SELECT version()").contains("MariaDB") != mariaDb) {
            return List.of("The server is %s. Write %s: in the source."
                    .formatted(mariaDb ? "MySQL" : "MariaDB", mariaDb ? "mysql" : "mariadb"));
        }
        Map<String, String> variables = new HashMap<>();
        link.list(
                        "SHOW GLOBAL VARIABLES WHERE variable_name LIKE '%bin%'",
                        row -> Map.entry(row.getString(1), Objects.toString(row.getString(2), "")))
                .forEach(variable -> variables.put(variable.getKey(), variable.getValue()));
        List<String> problems = new ArrayList<>();
        for (Map.Entry<String, String> needed : NEEDED) {
            String actual = variables.getOrDefault(needed.getKey(), needed.getValue());
            if (!actual.equalsIgnoreCase(needed.getValue())) {
                problems.add(("The server's %1$s is '%2$s'. Run SET GLOBAL %1$s = '%3$s'; put that in its configuration"
                                + " too, and let its clients reconnect.")
                        .formatted(needed.getKey(), actual, needed.getValue()));
            }
        }
        // The binary log's client would look up a name for the address, and check the certificate against that.
        if (source.tls() != null && InetAddresses.isInetAddress(source.host())) {
            problems.add("With tls, give the host by the name in the server's certificate, not by its IP address.");
        }
        if (!"ON".equals(variables.get("log_bin"))) {
            problems.add(
                    "The server keeps no binary log. Set log_bin and server_id in its configuration, and restart it.");
            return problems;
        }
        boolean mayReplicate = link.texts("SHOW GRANTS").stream()
                .anyMatch(grant -> MAY_REPLICATE.matcher(grant).lookingAt());
        try {
            End end = end();
            if (listed(end.ignoredDatabases()) || !(end.onlyDatabases().isEmpty() || listed(end.onlyDatabases()))) {
                problems.add("The server leaves '%s' out of its binary log. Change binlog_do_db or binlog_ignore_db."
                        .formatted(source.database()));
            }
        } catch (SQLException e) {
            if (e.getErrorCode() != LACKS_PRIVILEGE) {
                throw e;
            }
            mayReplicate = false;
        }
        if (!mayReplicate) {
            problems.add(
                    "The user '%s' may not read the binary log. Run GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %s;"
                            .formatted(source.user(), tables.account()));
        }
        return problems;
    }

    @Override
    public Optional<ShortRetention> shortRetention() throws SQLException {
        return new BinlogRetention(link).check();
    }

    @Override
    public List<Cascade> cascades(String table) throws SQLException {
        return new MySqlForeignKeys(link).reaching(source.database(), table);
    }

    private boolean listed(String databases) {
        return List.of(StringUtils.split(databases, ',')).contains(source.database());
    }

    private End end() throws SQLException {
        var server = link.connection().getMetaData();
        boolean renamed = !mariaDb && server.getDatabaseMajorVersion() * 100 + server.getDatabaseMinorVersion() >= 802;
        return link.list(
                        renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS",
                        row -> new End(
                                row.getString(1),
                                row.getLong(2),
                                row.getString(3),
                                row.getString(4),
                                mariaDb ? "" : row.getString(5)))
                .get(0);
    }

    @Override
    public List<SourceTable> inspect(Collection<String> names) throws SQLException {
        return tables.inspect(names);
    }

    @Override
    public List<SourceTable> publish(Collection<String> names) throws SQLException {
        return inspect(names);
    }

    @Override
    public SourceValues values() {
        return new MySqlValues(link, source);
    }

    @Override
    public Query.Shape describe(String table) throws SQLException {
        return tables.describe(table);
    }

    @Override
    public Query.Sample sample(String table, int rows) throws SQLException {
        return tables.sample(table, rows);
    }

    @Override
    public boolean holds(LogPosition position) throws SQLException {
        Map<String, Object> offset = position.offset();
        return position.log().equals(log())
                && link.list(
                                "SHOW BINARY LOGS",
                                row -> row.getString(1).equals(offset.get(FILE))
                                        && row.getLong(2) >= number(offset, POS))
                        .contains(true)
                // After RESET MASTER another file has that name, in which hardly an event starts at the position.
                && (!mariaDb
                        || link.test(
                                "SELECT BINLOG_GTID_POS(?, ?) IS NOT NULL",
                                String.valueOf(offset.get(FILE)),
                                number(offset, POS)));
    }

    /** After a purge, that is the start of the oldest file. */
    @Override
    public Optional<LogPosition> movedOn(LogPosition position) throws SQLException {
        String oldest = link.text("SHOW BINARY LOGS");
        if (!position.log().equals(log())
                || BinlogPoint.of(oldest, FIRST_EVENT).compareTo(BinlogPoint.of(position.offset())) <= 0) {
            return Optional.empty();
        }
        return Optional.of(at(oldest, FIRST_EVENT, mariaDb ? "" : link.text("SELECT @@GLOBAL.gtid_purged")));
    }

    /** Files and positions mean nothing on another server, and MariaDB's servers have no id that is sure to differ. */
    private String log() throws SQLException {
        return String.join(
                "/",
                mariaDb ? source.host().toLowerCase(Locale.ROOT) + ':' + source.port() : "",
                link.text(mariaDb ? "SELECT @@server_id" : "SELECT @@server_uuid"),
                source.database());
    }

    @Override
    public LogPosition begin(String slot) throws SQLException {
        End end = end();
        return at(end.file(), end.position(), end.gtids());
    }

    /** MariaDB can be asked for the GTIDs before a position; MySQL's have to be given. */
    private LogPosition at(String file, long position, String mySqlGtids) throws SQLException {
        String gtids = mariaDb
                ? link.text("SELECT coalesce(BINLOG_GTID_POS(?, ?), '')", file, position)
                : StringUtils.deleteWhitespace(mySqlGtids);
        Map<String, Object> offset = new HashMap<>(Map.of(FILE, file, POS, position));
        if (!gtids.isEmpty()) {
            offset.put(GTIDS, gtids);
        }
        return new LogPosition(log(), null, offset);
    }

    /** Leaves out the counts of events and rows to skip, so an open transaction is read again from its start. */
    @Override
    public LogPosition advance(LogPosition position, Map<String, ?> offset) {
        // A server that is asked for a GTID starts at the beginning of its file, and skips ahead.
        if (BinlogPoint.of(offset).compareTo(BinlogPoint.of(position.offset())) < 0) {
            return position;
        }
        Map<String, Object> start = new HashMap<>(offset);
        start.keySet().retainAll(Set.of(FILE, POS, GTIDS, "server_id", "ts_sec"));
        return position.at(start);
    }

    @Override
    public Mark mark() throws SQLException {
        End end = end();
        BinlogPoint mark = BinlogPoint.of(end.file(), end.position());
        return record -> BinlogPoint.of(record.sourceOffset()).compareTo(mark) >= 0;
    }

    private static long number(Map<String, ?> offset, String name) {
        return offset.get(name) instanceof Number number ? number.longValue() : 0;
    }

    @Override
    public long clock() throws SQLException {
        return Long.parseLong(link.text("SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))"));
    }

    @Override
    public void close() throws SQLException {
        link.close();
    }
}
