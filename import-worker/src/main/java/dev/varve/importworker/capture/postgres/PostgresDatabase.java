package dev.varve.importworker.capture.postgres;

import static dev.varve.platform.table.EntityTable.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.source.SourceConnection;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceLogin;
import dev.varve.importworker.capture.source.SourceTable;
import dev.varve.importworker.capture.source.SourceValues;
import dev.varve.model.error.Refusal;
import dev.varve.protocol.message.Query;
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

/** A PostgreSQL source: its settings, its slot and its place in the WAL. */
public final class PostgresDatabase implements SourceDatabase {
    /** Of the logical messages with which the WAL is marked. */
    public static final String MARK_PREFIX = "varve";

    /** The first that streams the messages with which a quiet database's WAL is marked. */
    private static final int OLDEST_VERSION = 14;

    /** The first with slots that its standbys keep a copy of. */
    private static final int FAILOVER_SLOTS = 17;

    private static final Map<String, String> REPLICATION =
            Map.of("replication", "database", "assumeMinServerVersion", "9.4", "preferQueryMode", "simple");

    private static final String COMMIT = "lsn_commit";

    private final SourceLogin login;
    private final SourceConnection link;
    private final Publication publication;
    private final PostgresTables tables;

    public PostgresDatabase(SourceLogin login, String publication) throws SQLException {
        this.login = login;
        this.link = login.connect();
        this.publication = new Publication(link, publication);
        this.tables = new PostgresTables(link, login.source(), this.publication);
        try {
            link.execute("SET search_path = pg_catalog; SET synchronous_commit = local; SET lock_timeout = '2min'");
        } catch (SQLException e) {
            link.close();
            throw e;
        }
    }

    /** Succeeds where there is nothing to drop. A publication that someone else made is theirs to drop. */
    public static void drop(SourceLogin login, String slot, @Nullable String publication) throws SQLException {
        try (SourceConnection link = login.connect(Map.of())) {
            link.texts(
                    "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ?", slot);
            // Another address may lead to this very database, and the source's new slot to this publication.
            if (publication != null && link.test("""
                    SELECT pg_has_role(pubowner, 'USAGE') AND NOT EXISTS (
                        SELECT FROM pg_replication_slots
                        WHERE starts_with(slot_name, pubname) AND database = current_database())
                    FROM pg_publication WHERE pubname = ?""", publication)) {
                link.execute("DROP PUBLICATION " + quote(publication));
            }
        } catch (SQLException e) {
            // A database takes its slots with it.
            if (!"3D000".equals(e.getSQLState())) {
                throw e;
            }
        }
    }

    @Override
    public List<String> problems() throws SQLException {
        if (link.majorVersion() < OLDEST_VERSION) {
            return List.of("The server runs PostgreSQL %s. Varve captures version %s and later."
                    .formatted(link.text("SHOW server_version"), OLDEST_VERSION));
        }
        if (link.test("SELECT pg_is_in_recovery()")) {
            return List.of("The server is a standby. Point the source at the primary.");
        }
        List<String> problems = new ArrayList<>();
        String level = link.text("SHOW wal_level");
        if (!level.equals("logical")) {
            problems.add("The server's wal_level is '%s'. Run ALTER SYSTEM SET wal_level = logical; and restart it."
                    .formatted(level));
        }
        if (link.test("""
                SELECT count(*) >= current_setting('max_replication_slots')::int
                       AND count(*) FILTER (WHERE starts_with(slot_name, ?)) = 0
                FROM pg_replication_slots""", publication.name())) {
            problems.add("The server has no free replication slot. Drop one that is not in use, or raise"
                    + " max_replication_slots and restart it.");
        }
        try {
            login.connect(REPLICATION).close();
        } catch (SQLException e) {
            problems.add(
                    switch (Objects.requireNonNullElse(e.getSQLState(), "")) {
                        case "42501" ->
                            "The user '%s' may not replicate. Run ALTER ROLE %s REPLICATION;"
                                    .formatted(
                                            login.source().user(),
                                            quote(login.source().user()));
                        case "53300" -> "The server has no free WAL sender. Raise max_wal_senders and restart it.";
                        default -> login.explain(e);
                    });
        }
        publication.problem().ifPresent(problems::add);
        return problems;
    }

    @Override
    public String publicationVersion() throws SQLException {
        return publication.version();
    }

    @Override
    public Map<String, String> publicationListings() throws SQLException {
        return publication.listings();
    }

    @Override
    public List<SourceTable> inspect(Collection<String> names) throws SQLException {
        return tables.inspect(names);
    }

    @Override
    public List<SourceTable> publish(Collection<String> names) throws SQLException {
        tables.publish(names);
        return tables.inspect(names);
    }

    @Override
    public SourceValues values() {
        return new PostgresValues(link);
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
        return position.slot() != null
                && position.log().equals(log())
                && link.test(
                        """
                        SELECT wal_status <> 'lost'
                               AND ?::pg_lsn BETWEEN confirmed_flush_lsn AND pg_current_wal_lsn()
                        FROM pg_replication_slots WHERE slot_name = ?""",
                        LogSequenceNumber.valueOf(commit(position.offset())).asString(),
                        position.slot());
    }

    @Override
    public Optional<LogPosition> movedOn(LogPosition position) throws SQLException {
        if (position.slot() == null || !position.log().equals(log())) {
            return Optional.empty();
        }
        return link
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

    @Override
    public void resume(LogPosition position) throws SQLException {
        publication.repair();
        String slot = Objects.requireNonNull(position.slot());
        // An earlier release of Varve may have made the slot.
        if (link.majorVersion() >= FAILOVER_SLOTS
                && link.test("SELECT NOT failover FROM pg_replication_slots WHERE slot_name = ?", slot)) {
            try (SourceConnection replication = login.connect(REPLICATION)) {
                replication.execute("ALTER_REPLICATION_SLOT " + quote(slot) + " (FAILOVER true)");
            }
        }
    }

    @Override
    public Map<String, String> revisions(Collection<String> names) throws SQLException {
        return tables.revisions(names);
    }

    @Override
    public List<String> publishableColumns(String table) throws SQLException {
        return link.texts("""
                SELECT attname FROM pg_attribute, pg_class c, pg_namespace n
                WHERE c.oid = attrelid AND n.oid = relnamespace AND nspname || '.' || relname = ?
                  AND attnum > 0 AND NOT attisdropped
                  AND (attgenerated = '' OR attgenerated = 's' AND ?::boolean)""", table, publication.canHaveGeneratedColumns());
    }

    @Override
    public List<Writer> writers(Collection<String> names) throws SQLException {
        return tables.writers(names);
    }

    /** A slot can't be read across a time in which its publication was missing. */
    private String log() throws SQLException {
        return link.text("""
                SELECT concat_ws('/', system_identifier, current_database(),
                                 (SELECT oid FROM pg_publication WHERE pubname = ?))
                FROM pg_control_system()""", publication.name());
    }

    @Override
    public LogPosition begin(String slot) throws SQLException {
        publication.repair();
        // A restored Varve doesn't know of the slots that it made after its backup, and they would fill the disk.
        link.texts("""
                SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots
                WHERE starts_with(slot_name, ?) AND database = current_database() AND NOT active""", publication.name());
        try {
            String start = link.text(
                    "SELECT lsn FROM pg_create_logical_replication_slot(?, 'pgoutput'%s)"
                            .formatted(link.majorVersion() >= FAILOVER_SLOTS ? ", failover => true" : ""),
                    slot);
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
        link.text("SELECT pg_logical_emit_message(true, ?, ?::text)", MARK_PREFIX, token);
        return record -> record.value() instanceof Struct value
                && value.schema().field("message") != null
                && Arrays.equals(value.getStruct("message").getBytes("content"), token.getBytes(UTF_8));
    }

    @Override
    public OptionalLong heldBack() throws SQLException {
        return link.list("""
                SELECT sum(pg_current_wal_lsn() - restart_lsn)::bigint FROM pg_replication_slots
                WHERE starts_with(slot_name, ?) HAVING count(restart_lsn) > 0""", row -> row.getLong(1), publication.name()).stream()
                .mapToLong(Long::longValue)
                .findFirst();
    }

    @Override
    public long clock() throws SQLException {
        return Long.parseLong(link.text("SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint"));
    }

    private static Map<String, Object> offset(long commit) {
        return Map.of("lsn", commit, COMMIT, commit);
    }

    private static long commit(Map<String, ?> offset) {
        return offset.get(COMMIT) instanceof Number lsn ? lsn.longValue() : 0;
    }

    @Override
    public void close() throws SQLException {
        link.close();
    }
}
