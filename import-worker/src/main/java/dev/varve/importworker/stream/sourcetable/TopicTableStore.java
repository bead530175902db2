package dev.varve.importworker.stream.sourcetable;

import dev.varve.events.TableName;
import dev.varve.fold.observation.Origin;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import java.util.List;
import java.util.function.Predicate;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/**
 * The tables that an import has met in its topics. Tables are added and claimed outside any batch, so that workers
 * which share a topic agree on the one that was read first.
 */
public final class TopicTableStore {
    /** In origins, the table that was read first. What is remembered of its rows has no table in its id. */
    public static final long FIRST_TABLE = 1;

    private static final String THIS_TABLE =
            "import_id = :import AND (topic, db, schema, name) = (:topic, :database, :schema, :table)";

    private final StateStore memory;

    public TopicTableStore(StateStore memory) {
        this.memory = memory;
    }

    /** {@code firstChange} is the source's time of its earliest event that is no snapshot's. */
    public record SourceTable(
            String topic,
            TableName name,
            boolean wasRead,
            boolean firstRead,
            @Nullable Long firstChange) {
        /** What stands for it in an {@link Origin}. */
        public long id() {
            if (!name.isNamed()) {
                return Origin.UNKNOWN_TABLE;
            }
            return firstRead ? FIRST_TABLE : name.digest();
        }
    }

    public List<SourceTable> all() {
        return memory.query("""
                        SELECT topic, db, schema, name, was_read, first_read, first_change FROM stg.source_table
                        WHERE import_id = :import ORDER BY topic, db, schema, name""")
                .map((row, context) -> new SourceTable(
                        row.getString(1),
                        new TableName(row.getString(2), row.getString(3), row.getString(4)),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getObject(7, Long.class)))
                .list();
    }

    public void add(String topic, TableName name) {
        update("""
                INSERT INTO stg.source_table (import_id, topic, db, schema, name)
                VALUES (:import, :topic, :database, :schema, :table) ON CONFLICT DO NOTHING""", topic, name).execute();
    }

    public void addAsRead(String topic, TableName name) {
        add(topic, name);
        noteRead(topic, name);
        claim(topic, name);
    }

    /** Makes the table the first that is read from its topic, unless another is. */
    public void claim(String topic, TableName name) {
        memory.handle().useTransaction(transaction -> {
            memory.query("SELECT 1 FROM stg.stream WHERE import_id = :import FOR NO KEY UPDATE")
                    .mapTo(int.class)
                    .findOne();
            update("""
                    UPDATE stg.source_table SET first_read = true, was_read = true
                    WHERE %s AND NOT EXISTS (
                        SELECT FROM stg.source_table WHERE import_id = :import AND topic = :topic AND first_read)""".formatted(THIS_TABLE), topic, name).execute();
        });
    }

    public void noteRead(String topic, TableName name) {
        update("UPDATE stg.source_table SET was_read = true WHERE " + THIS_TABLE, topic, name)
                .execute();
    }

    public void noteChange(SourceTable table, long sourceTime) {
        update(
                        "UPDATE stg.source_table SET first_change = least(first_change, :time) WHERE " + THIS_TABLE,
                        table.topic(),
                        table.name())
                .bind("time", sourceTime)
                .execute();
    }

    public void countSkipped(SourceTable table, long events) {
        update(
                        "UPDATE stg.source_table SET skipped = skipped + :events WHERE " + THIS_TABLE,
                        table.topic(),
                        table.name())
                .bind("events", events)
                .execute();
    }

    /** After all events were read again: none of a left-out table counts, and none of another table is skipped. */
    public void settle(Predicate<SourceTable> leftOut) {
        for (SourceTable table : all()) {
            String assignment = leftOut.test(table) ? "was_read = false" : "skipped = 0";
            update("UPDATE stg.source_table SET " + assignment + " WHERE " + THIS_TABLE, table.topic(), table.name())
                    .execute();
        }
    }

    /** The lanes of topics that were read before Varve recorded tables, and of which it knows none yet. */
    public List<SourcePartition> untracked() {
        return memory.query("""
                        SELECT id, topic, topic_id, partition, next_offset, end_offset, diverged FROM stg.lane l
                        WHERE import_id = :import AND untracked_until > 0 AND NOT retired
                          AND NOT EXISTS (SELECT FROM stg.source_table t WHERE t.import_id = :import AND t.topic = l.topic)""")
                .map((row, context) -> SourcePartition.read(row, 1))
                .list();
    }

    private Update update(String sql, String topic, TableName name) {
        return memory.update(sql)
                .bind("topic", topic)
                .bind("database", name.database())
                .bind("schema", name.schema())
                .bind("table", name.table());
    }
}
