package dev.varve.importworker.stream.sourcetable;

import dev.varve.events.TableName;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import java.util.List;
import java.util.function.Predicate;
import org.jdbi.v3.core.statement.Update;

/**
 * Stores the {@link TopicTable}s of an import. Tables are added and claimed outside any batch, so that workers which
 * share a topic agree on the one that was read first. A correction works on the stored table too, and not on a copy.
 */
public record TopicTableStore(StateStore state) {
    private static final String THIS_TABLE =
            "import_id = :import AND (topic, db, schema, name) = (:topic, :database, :schema, :table)";

    public List<TopicTable> all() {
        return state.query("SELECT * FROM stg.source_table WHERE import_id = :import ORDER BY topic, db, schema, name")
                .map((row, context) -> new TopicTable(
                        row.getString("topic"),
                        new TableName(row.getString("db"), row.getString("schema"), row.getString("name")),
                        row.getBoolean("was_read"),
                        row.getBoolean("first_read"),
                        row.getObject("first_change", Long.class)))
                .list();
    }

    void add(String topic, TableName name) {
        update("""
                INSERT INTO stg.source_table (import_id, topic, db, schema, name)
                VALUES (:import, :topic, :database, :schema, :table) ON CONFLICT DO NOTHING""", topic, name).execute();
    }

    /** Records a table whose events were read before Varve recorded tables. */
    public void addAsRead(String topic, TableName name) {
        add(topic, name);
        noteRead(topic, name);

        claim(topic, name);
    }

    /** Makes the table the first that is read from its topic, unless another is already. */
    void claim(String topic, TableName name) {
        state.handle().useTransaction(transaction -> {
            state.query("SELECT 1 FROM stg.stream WHERE import_id = :import FOR NO KEY UPDATE")
                    .mapTo(int.class)
                    .findOne();
            update("""
                    UPDATE stg.source_table SET first_read = true, was_read = true
                    WHERE %s AND NOT EXISTS (
                        SELECT FROM stg.source_table WHERE import_id = :import AND topic = :topic AND first_read)""".formatted(THIS_TABLE), topic, name).execute();
        });
    }

    void noteRead(String topic, TableName name) {
        update("UPDATE stg.source_table SET was_read = true WHERE " + THIS_TABLE, topic, name)
                .execute();
    }

    /** Lowers the table's {@link TopicTable#firstChange} to that time. */
    public void noteChange(TopicTable table, long sourceTime) {
        update(
                        "UPDATE stg.source_table SET first_change = least(first_change, :time) WHERE " + THIS_TABLE,
                        table.topic(),
                        table.name())
                .bind("time", sourceTime)
                .execute();
    }

    void countSkipped(TopicTable table, long events) {
        update(
                        "UPDATE stg.source_table SET skipped = skipped + :events WHERE " + THIS_TABLE,
                        table.topic(),
                        table.name())
                .bind("events", events)
                .execute();
    }

    /**
     * Once all events were read again, a table that is left out no longer counts as read, and no other has skipped
     * events.
     */
    void reset(Predicate<TopicTable> leftOut) {
        for (TopicTable table : all()) {
            String assignment = leftOut.test(table) ? "was_read = false" : "skipped = 0";
            update("UPDATE stg.source_table SET " + assignment + " WHERE " + THIS_TABLE, table.topic(), table.name())
                    .execute();
        }
    }

    /** The partitions of the topics that were read before Varve recorded tables, and of which no table is known yet. */
    public List<SourcePartition> untracked() {
        return state.query("""
                        SELECT * FROM stg.lane l
                        WHERE import_id = :import AND untracked_until > 0 AND NOT retired
                          AND NOT EXISTS (SELECT FROM stg.source_table t WHERE t.import_id = :import AND t.topic = l.topic)""").map((row, context) -> SourcePartition.read(row)).list();
    }

    private Update update(String sql, String topic, TableName name) {
        return state.update(sql).bind("topic", topic).bindMethods(name);
    }
}
