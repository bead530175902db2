package dev.varve.importworker.capture.postgres;

import static dev.varve.platform.table.EntityTable.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.source.SourceConnection;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceValues;
import dev.varve.model.error.Refusal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/** A PostgreSQL source: checks its settings, and manages its replication slot and its position in the WAL. */
public final class PostgresDatabase extends SourceDatabase {
    /** The prefix of the logical messages that {@link #mark} writes. */
    public static final String MARK_PREFIX = "varve";

    /** The first version that streams logical messages. */
    private static final int OLDEST_VERSION = 14;

    /** The first version whose standbys can keep a copy of a slot. */
    private static final int FAILOVER_SLOTS = 17;

    private static final String COMMIT = "lsn_commit";
    private static final String SESSION_SETTINGS =
            "SET search_path = pg_catalog; SET synchronous_commit = local; SET lock_timeout = '2min'";

    private final PostgresDriver driver;

    private final Publication publication;
    private final PostgresTables tables;

    public PostgresDatabase(PostgresDriver driver, String identity) throws SQLException {
        super(driver.login(), identity, driver.connect().setUp(SESSION_SETTINGS));
        this.driver = driver;
        this.publication = new Publication(server, identity);
        this.tables = new PostgresTables(server, source(), publication);
    }

    @Override
    public PostgresTables tables() {
        return tables;
    }

    Publication publication() {
        return publication;
    }

    @Override
    public List<String> problems() throws SQLException {
        if (server.majorVersion() < OLDEST_VERSION) {
            return List.of("The server runs PostgreSQL %s. Varve captures version %s and later."
                    .formatted(server.text("SHOW server_version"), OLDEST_VERSION));
        }
        if (server.test("SELECT pg_is_in_recovery()")) {
            return List.of("The server is a standby. Point the source at the primary.");
        }
        List<String> problems = new ArrayList<>();
        String level = server.text("SHOW wal_level");
        if (!level.equals("logical")) {
            problems.add("The server's wal_level is '%s'. Run ALTER SYSTEM SET wal_level = logical; and restart it."
                    .formatted(level));
        }
        if (server.test("""
                SELECT count(*) >= current_setting('max_replication_slots')::int
                       AND count(*) FILTER (WHERE starts_with(slot_name, ?)) = 0
                FROM pg_replication_slots""", publication.name())) {
            problems.add("The server has no free replication slot. Drop one that is not in use, or raise"
                    + " max_replication_slots and restart it.");
        }
        try {
            driver.connectForReplication().close();
        } catch (SQLException e) {
            problems.add(
                    switch (Objects.requireNonNullElse(e.getSQLState(), "")) {
                        case "42501" ->
                            "The user '%s' may not replicate. Run ALTER ROLE %s REPLICATION;"
                                    .formatted(source().user(), quote(source().user()));
                        case "53300" -> "The server has no free WAL sender. Raise max_wal_senders and restart it.";
                        default -> login().explain(e);
                    });
        }
        publication.problem().ifPresent(problems::add);
        return problems;
    }

    @Override
    public SourceValues values() {
        return new PostgresValues(server);
    }

    @Override
    public Map<String, String> connectorSettings(
            Collection<String> names, List<String> unloggedColumns, LogPosition position, boolean readsLog)
            throws SQLException {
        return PostgresConnectorSettings.of(driver, identity(), names, unloggedColumns, position, readsLog);
    }

    @Override
    public boolean logsWholeRows() {
        return false;
    }

    @Override
    public boolean needsSchemaHistory() {
        return false;
    }

    @Override
    public boolean holds(LogPosition position) throws SQLException {
        return position.slot() != null
                && position.log().equals(log())
                && server.test(
                        """
                        SELECT wal_status <> 'lost'
                               AND ?::pg_lsn BETWEEN confirmed_flush_lsn AND pg_current_wal_lsn()
                        FROM pg_replication_slots WHERE slot_name = ?""",
                        LogSequenceNumber.valueOf(commit(position.offset())).asString(),
                        position.slot());
    }

    @Override
    public Optional<LogPosition> earliestAfter(LogPosition position) throws SQLException {
        if (position.slot() == null || !position.log().equals(log())) {
            return Optional.empty();
        }
        return server
                .texts(
                        """
                        SELECT confirmed_flush_lsn FROM pg_replication_slots
                        WHERE slot_name = ? AND wal_status <> 'lost' AND confirmed_flush_lsn > ?::pg_lsn""",
                        position.slot(),
                        LogSequenceNumber.valueOf(commit(position.offset())).asString())
                .stream()
                .map(lsn -> position.at(offset(LogSequenceNumber.valueOf(lsn).asLong())))
                .findFirst();
    }

    /** Has standbys keep a copy of the slot, which an earlier release of Varve may have made without that. */
    void enableFailover(String slot) throws SQLException {
        if (server.majorVersion() >= FAILOVER_SLOTS
                && server.test("SELECT NOT failover FROM pg_replication_slots WHERE slot_name = ?", slot)) {
            try (SourceConnection replication = driver.connectForReplication()) {
                replication.execute("ALTER_REPLICATION_SLOT " + quote(slot) + " (FAILOVER true)");
            }
        }
    }

    @Override
    public String whyLogWasLost(boolean partly) {
        return partly
                ? "its slot was moved past them (after a restore of Varve, its topics may still have had them)"
                : "its replication slot was lost: dropped, past max_slot_wal_keep_size, left on another server, or useless"
                        + " without the publication that it had";
    }

    @Override
    public String newSlotName() {
        return identity() + '_' + UUID.randomUUID().toString().substring(0, 8);
    }

    /**
     * Identifies the log. It includes the publication's oid, since a slot can't be read across a time without its
     * publication.
     */
    private String log() throws SQLException {
        return server.text("""
                SELECT concat_ws('/', system_identifier, current_database(),
                                 (SELECT oid FROM pg_publication WHERE pubname = ?))
                FROM pg_control_system()""", publication.name());
    }

    @Override
    public LogPosition begin(@Nullable String slot) throws SQLException {
        publication.repair();
        // A restored Varve doesn't know of the slots that it made after its backup, and they would fill the disk.
        server.texts("""
                SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots
                WHERE starts_with(slot_name, ?) AND database = current_database() AND NOT active""", publication.name());
        try {
            String start = server.text(
                    "SELECT lsn FROM pg_create_logical_replication_slot(?, 'pgoutput'%s)"
                            .formatted(server.majorVersion() >= FAILOVER_SLOTS ? ", failover => true" : ""),
                    Objects.requireNonNull(slot));
            return new LogPosition(
                    log(), slot, offset(LogSequenceNumber.valueOf(start).asLong()));
        } catch (SQLException e) {
            if ("55P03".equals(e.getSQLState())) {
                throw new Refusal("The replication slot can't be created while an older transaction is open. Find it in"
                        + " pg_stat_activity or pg_prepared_xacts, and end it.");
            }
            throw e;
        }
    }

    @Override
    public LogPosition advance(LogPosition position, Map<String, ?> offset) {
        return position.at(offset(Math.max(commit(offset), commit(position.offset()))));
    }

    /**
     * Commits a message to the WAL. That also lets the slot of a quiet database move on, and touches no table. The
     * stream knows the message by its content, since Aurora is reported to return a wrong LSN for it.
     */
    @Override
    public Mark mark() throws SQLException {
        String token = UUID.randomUUID().toString();
        server.text("SELECT pg_logical_emit_message(true, ?, ?::text)", MARK_PREFIX, token);
        return record -> record.value() instanceof Struct value
                && value.schema().field("message") != null
                && Arrays.equals(value.getStruct("message").getBytes("content"), token.getBytes(UTF_8));
    }

    /** Readers sort by the previous commit, then by LSN. The next transaction has the same previous commit, and real LSNs. */
    @Override
    public Map<String, Object> snapshotPlace(LogPosition position, int step) {
        long commit = commit(position.offset());
        return ImmutableMap.of(
                "connector", "postgresql", "sequence", "[\"" + commit + "\",\"" + step + "\"]", "lsn", commit);
    }

    @Override
    public OptionalLong heldBackBytes() throws SQLException {
        return server.list("""
                SELECT sum(pg_current_wal_lsn() - restart_lsn)::bigint FROM pg_replication_slots
                WHERE starts_with(slot_name, ?) HAVING count(restart_lsn) > 0""", row -> row.getLong(1), publication.name()).stream()
                .mapToLong(Long::longValue)
                .findFirst();
    }

    @Override
    public long clock() throws SQLException {
        return Long.parseLong(server.text("SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint"));
    }

    private static Map<String, Object> offset(long commit) {
        return Map.of("lsn", commit, COMMIT, commit);
    }

    private static long commit(Map<String, ?> offset) {
        return offset.get(COMMIT) instanceof Number lsn ? lsn.longValue() : 0;
    }
}
