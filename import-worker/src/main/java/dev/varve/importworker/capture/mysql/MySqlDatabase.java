package dev.varve.importworker.capture.mysql;

import com.google.common.collect.ImmutableMap;
import com.google.common.net.InetAddresses;
import dev.varve.importworker.capture.mysql.binlog.BinlogPoint;
import dev.varve.importworker.capture.mysql.binlog.Cascade;
import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceTables;
import dev.varve.importworker.capture.source.SourceValues;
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
import org.jspecify.annotations.Nullable;

/**
 * A MySQL or MariaDB source: checks its settings, and finds positions in its binary log. Varve writes nothing to it.
 */
public final class MySqlDatabase extends SourceDatabase {
    private static final String FILE = "file";
    private static final String POS = "pos";
    private static final String GTIDS = "gtids";
    private static final long FIRST_EVENT = 4;
    private static final int LACKS_PRIVILEGE = 1227;
    private static final Pattern MAY_REPLICATE =
            Pattern.compile("GRANT .*(ALL PRIVILEGES|REPLICATION (SLAVE|REPLICA)(?! ADMIN)).* ON \\*\\.\\* ");

    /** The variables that capture needs, with their values. A server that lacks one behaves as if it had this value. */
    private static final List<Map.Entry<String, String>> NEEDED = List.of(
            Map.entry("binlog_format", "ROW"),
            Map.entry("binlog_row_image", "FULL"),
            Map.entry("binlog_row_value_options", ""),
            // Without these two, a row's event has no position of its own, and a key's changes lose their order.
            Map.entry("binlog_legacy_event_pos", "ON"),
            Map.entry("binlog_transaction_compression", "OFF"),
            Map.entry("log_bin_compress", "OFF"));

    private final MySqlDriver driver;

    private final MySqlTables tables;
    private final boolean mariaDb;

    public MySqlDatabase(MySqlDriver driver, String identity) throws SQLException {
        // With these settings, SHOW CREATE TABLE prints each name in backticks.
        super(driver.login(), identity, driver.connect().setUp("SET SESSION sql_mode = '', sql_quote_show_create = 1"));
        this.driver = driver;
        this.tables = new MySqlTables(server, source());
        this.mariaDb = driver.isMariaDb();
    }

    @Override
    public SourceTables tables() {
        return tables;
    }

    /** The log's present end, and which databases it carries. */
    private record End(String file, long position, String onlyDatabases, String ignoredDatabases, String gtids) {}

    @Override
    public List<String> problems() throws SQLException {
        if (server.text("SELECT version()").contains("MariaDB") != mariaDb) {
            return List.of("The server is %s. Write %s: in the source."
                    .formatted(mariaDb ? "MySQL" : "MariaDB", mariaDb ? "mysql" : "mariadb"));
        }
        Map<String, String> variables = server.pairs("SHOW GLOBAL VARIABLES WHERE variable_name LIKE '%bin%'");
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
        if (source().tls() != null && InetAddresses.isInetAddress(source().host())) {
            problems.add("With tls, give the host by the name in the server's certificate, not by its IP address.");
        }
        if (!"ON".equals(variables.get("log_bin"))) {
            problems.add(
                    "The server keeps no binary log. Set log_bin and server_id in its configuration, and restart it.");
            return problems;
        }
        boolean mayReplicate = server.texts("SHOW GRANTS").stream()
                .anyMatch(grant -> MAY_REPLICATE.matcher(grant).lookingAt());
        try {
            End end = end();
            if (listed(end.ignoredDatabases()) || !(end.onlyDatabases().isEmpty() || listed(end.onlyDatabases()))) {
                problems.add("The server leaves '%s' out of its binary log. Change binlog_do_db or binlog_ignore_db."
                        .formatted(source().database()));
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
                            .formatted(source().user(), tables.account()));
        }
        return problems;
    }

    @Override
    public Optional<ShortRetention> shortRetention() throws SQLException {
        return new BinlogRetention(server).check();
    }

    /** The foreign keys that can change a table's rows without any event in the log, directly or through its parents. */
    List<Cascade> cascades(String table) throws SQLException {
        return new MySqlForeignKeys(server).reaching(source().database(), table);
    }

    private boolean listed(String databases) {
        return List.of(StringUtils.split(databases, ',')).contains(source().database());
    }

    private End end() throws SQLException {
        var product = server.connection().getMetaData();
        boolean renamed =
                !mariaDb && product.getDatabaseMajorVersion() * 100 + product.getDatabaseMinorVersion() >= 802;
        return server.list(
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
    public SourceValues values() {
        return new MySqlValues(server, source());
    }

    @Override
    public Map<String, String> connectorSettings(
            Collection<String> names, List<String> unloggedColumns, LogPosition position, boolean readsLog)
            throws SQLException {
        return MySqlConnectorSettings.of(driver, identity(), names, readsLog);
    }

    @Override
    public boolean logsWholeRows() {
        return true;
    }

    @Override
    public boolean needsSchemaHistory() {
        return true;
    }

    @Override
    public String whyLogWasLost(boolean partly) throws SQLException {
        return "its binary log of that time is gone: purged before Varve read it, or left on another server"
                + shortRetention()
                        .map(retention -> " (" + retention.message() + ")")
                        .orElse("");
    }

    @Override
    public boolean holds(LogPosition position) throws SQLException {
        Map<String, Object> offset = position.offset();
        return position.log().equals(log())
                && server.list(
                                "SHOW BINARY LOGS",
                                row -> row.getString(1).equals(offset.get(FILE))
                                        && row.getLong(2)
                                                >= BinlogPoint.of(offset).position())
                        .contains(true)
                // After RESET MASTER a new file has the same name, but hardly ever an event that starts at this
                // position.
                && (!mariaDb
                        || server.test(
                                "SELECT BINLOG_GTID_POS(?, ?) IS NOT NULL",
                                String.valueOf(offset.get(FILE)),
                                BinlogPoint.of(offset).position()));
    }

    /** After a purge, that is the start of the oldest file. */
    @Override
    public Optional<LogPosition> earliestAfter(LogPosition position) throws SQLException {
        String oldest = server.text("SHOW BINARY LOGS");
        if (!position.log().equals(log())
                || BinlogPoint.of(oldest, FIRST_EVENT).compareTo(BinlogPoint.of(position.offset())) <= 0) {
            return Optional.empty();
        }
        return Optional.of(at(oldest, FIRST_EVENT, mariaDb ? "" : server.text("SELECT @@GLOBAL.gtid_purged")));
    }

    /**
     * Identifies the log, since files and positions mean nothing on another server. MariaDB has no id that is sure to
     * differ between servers, so its address counts too.
     */
    private String log() throws SQLException {
        return String.join(
                "/",
                mariaDb ? source().host().toLowerCase(Locale.ROOT) + ':' + source().port() : "",
                server.text(mariaDb ? "SELECT @@server_id" : "SELECT @@server_uuid"),
                source().database());
    }

    @Override
    public LogPosition begin(@Nullable String slot) throws SQLException {
        End end = end();
        return at(end.file(), end.position(), end.gtids());
    }

    /** MariaDB can be asked for the GTIDs before a position; MySQL's have to be given. */
    private LogPosition at(String file, long position, String mySqlGtids) throws SQLException {
        String gtids = mariaDb
                ? server.text("SELECT coalesce(BINLOG_GTID_POS(?, ?), '')", file, position)
                : StringUtils.deleteWhitespace(mySqlGtids);
        Map<String, Object> offset = new HashMap<>(Map.of(FILE, file, POS, position));
        if (!gtids.isEmpty()) {
            offset.put(GTIDS, gtids);
        }
        return new LogPosition(log(), null, offset);
    }

    /**
     * Drops the offset's counts of events and rows to skip, so that an open transaction is read again from its start.
     */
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

    /** One byte before the position, since the next change can start right at it. */
    @Override
    public Map<String, Object> snapshotPlace(LogPosition position, int step) {
        Object file = Objects.requireNonNull(position.offset().get(FILE));
        long before = BinlogPoint.of(position.offset()).position() - 1;
        return ImmutableMap.of("connector", mariaDb ? "mariadb" : "mysql", FILE, file, POS, before, "row", step);
    }

    @Override
    public long clock() throws SQLException {
        return Long.parseLong(server.text("SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))"));
    }
}
