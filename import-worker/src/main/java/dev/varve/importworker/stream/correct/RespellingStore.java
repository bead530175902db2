package dev.varve.importworker.stream.correct;

import dev.varve.events.EventRow;
import dev.varve.fold.memory.WindowedList;
import dev.varve.fold.observation.Observation;
import dev.varve.importworker.staging.StagedObservationStore;
import dev.varve.importworker.stream.join.SourceRowTable;
import dev.varve.importworker.stream.spelling.Unpadding;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.commons.codec.digest.DigestUtils;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** For {@link RespellHandler}: drafts an entity's observations and its imports' state without {@code char(n)} padding. */
final class RespellingStore {
    /** At most a megabyte of a table is rewritten at a time. */
    private static final int MOST_BLOCKS = 128;

    private static final Map<String, List<String>> KEY_COLUMNS = Map.of(
            "row_key", List.of("key", "before_key", "ended"),
            "heir", List.of("key", "old_key"),
            "stated_input", List.of("key"));

    private static final Map<String, List<String>> VALUE_COLUMNS =
            Map.of("row_key", List.of("\"values\""), "heir", List.of("\"values\"", "staged"));

    private final Handle connection;
    private final Entity entity;

    RespellingStore(Handle connection, Entity entity) {
        this.connection = connection;
        this.entity = entity;
    }

    /** Whether the import has staged a key with a space anywhere in it. */
    boolean hasKeyWithSpace(int importId) {
        return anyStaged("import_id = " + importId + " AND strpos(key, ' ') > 0");
    }

    /** Whether any import but those has staged a key that looks padded. */
    boolean hasPaddedKeyBeside(List<Integer> imports) {
        return anyStaged("import_id <> ALL(ARRAY" + imports + ") AND " + StagedObservationStore.PADDED_KEY);
    }

    /** For an import without joins: each observation is staged anew, and taken back from its padded key. */
    void restage(int importId, Unpadding unpadding) {
        connection.execute("""
                CREATE TEMP TABLE respelled AS
                SELECT *, key AS padded_key FROM (
                    SELECT DISTINCT ON (key, lane, "offset") * FROM %s
                    WHERE import_id = %d
                      AND batch NOT IN (SELECT number FROM stg.batch WHERE entity = %d AND dry_run)
                    ORDER BY key, lane, "offset", batch DESC, kind) latest
                WHERE kind <> %d""".formatted(observations(), importId, entity.id(), Observation.Kind.ABSENT.code()));
        rewrite("pg_temp.respelled", "key", "true", String.class, unpadding::key);
        rewrite("pg_temp.respelled", "\"values\"", "true", byte[].class, unpadding::values);
        connection.execute("""
                INSERT INTO pg_temp.released SELECT lane, "offset" FROM pg_temp.respelled WHERE key <> padded_key;
                ALTER TABLE pg_temp.respelled DROP padded_key;
                INSERT INTO pg_temp.observation SELECT * FROM pg_temp.respelled;
                DROP TABLE pg_temp.respelled""");

        String ofImport = "import_id = " + importId;
        KEY_COLUMNS.forEach((table, columns) ->
                columns.forEach(column -> rewrite("pg_temp." + table, column, ofImport, String.class, unpadding::key)));
        VALUE_COLUMNS.forEach((table, columns) -> columns.forEach(
                column -> rewrite("pg_temp." + table, column, ofImport, byte[].class, unpadding::values)));
    }

    /** For an import with joins: changes the kept rows of each side, and has all of them joined afresh. */
    void rejoin(int importId, Map<String, UnaryOperator<EventRow>> changeBySide) {
        changeBySide.forEach((side, change) -> rewrite(
                "pg_temp.source_row",
                "body",
                "import_id = %d AND md5(side) = '%s'".formatted(importId, DigestUtils.md5Hex(side)),
                byte[].class,
                body -> change.apply(EventRow.fromBytes(body)).toBytes()));
        new SourceRowTable(StateStore.copied(connection, importId)).relink();
    }

    /**
     * Call this in the correction's commit. From then on the import follows today's rules. The keys of its rejects lose
     * their padding too, so that an erasure finds them.
     */
    void changeOver(Import anImport, Unpadding unpadding) {
        connection.execute("UPDATE stg.entity SET keeps_padding = false WHERE id = ?", entity.id());
        connection.execute("UPDATE stg.stream SET joins_exactly = false WHERE import_id = ?", anImport.id());
        for (String table : List.of("stg.reject", "cls.rule_error")) {
            rewrite(table, "key", "job = " + anImport.streamJob(), String.class, unpadding::key);
        }
    }

    private boolean anyStaged(String condition) {
        return connection
                .select("SELECT EXISTS (SELECT FROM %s WHERE %s)".formatted(observations(), condition))
                .mapTo(boolean.class)
                .one();
    }

    private String observations() {
        return StagedObservationStore.observations(entity.id());
    }

    /**
     * Applies {@code change} to a column, some blocks of the table at a time. An updated row may move to a later block
     * and be met again, so {@code change} must leave its own results as they are.
     */
    private <T> void rewrite(String table, String column, String condition, Class<T> type, UnaryOperator<T> change) {
        long blocks = connection
                .select("SELECT pg_relation_size(?::regclass) / current_setting('block_size')::int", table)
                .mapTo(long.class)
                .one();
        String select =
                "SELECT ctid::text AS address, %s AS content FROM %s WHERE ctid >= ?::tid AND ctid < ?::tid AND %1$s IS NOT NULL AND %s"
                        .formatted(column, table, condition);
        // Large values lie outside their block, which may point to a hundred of them.
        long widest = connection
                .select("SELECT coalesce(max(octet_length(%s)), 0) FROM %s WHERE %s"
                        .formatted(column, table, condition))
                .mapTo(long.class)
                .one();
        long atATime = Math.min(MOST_BLOCKS, 1 + WindowedList.WINDOW_BYTES / (1 + 100 * widest));
        for (long block = 0; block < blocks; block += atATime) {
            try (PreparedBatch updates =
                    connection.prepareBatch("UPDATE %s SET %s = ? WHERE ctid = ?::tid".formatted(table, column))) {
                connection
                        .select(select, "(" + block + ",0)", "(" + (block + atATime) + ",0)")
                        .map((row, context) -> Map.entry(row.getString("address"), type.cast(row.getObject("content"))))
                        .forEach(row -> {
                            T changed = change.apply(row.getValue());
                            if (!Objects.deepEquals(changed, row.getValue())) {
                                updates.add(changed, row.getKey());
                            }
                        });
                updates.execute();
            }
        }
    }
}
