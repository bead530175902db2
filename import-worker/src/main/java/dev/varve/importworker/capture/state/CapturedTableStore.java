package dev.varve.importworker.capture.state;

import dev.varve.importworker.capture.columns.ColumnRecorder;
import dev.varve.importworker.capture.topic.LivingKeyStore;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The tables of one captured database, and how far each has been snapshotted. */
public final class CapturedTableStore {
    private final Handle handle;
    private final String source;

    CapturedTableStore(Handle handle, String source) {
        this.handle = handle;
        this.source = source;
    }

    /**
     * One table.
     *
     * @param snapshot counts the snapshots that were begun
     * @param fingerprint of the table at its last whole snapshot; empty while one is due or under way,
     *     and null while the table is not in the stream
     * @param snapshotOffset where that snapshot starts in the topic
     * @param readers the imports that came in time to read it
     */
    public record Table(
            int id,
            String name,
            String topic,
            int snapshot,
            @Nullable String fingerprint,
            long snapshotOffset,
            Set<Integer> readers) {

        public boolean awaitsSnapshot() {
            return "".equals(fingerprint);
        }

        public Table withNextSnapshot() {
            return new Table(id, name, topic, snapshot + 1, "", snapshotOffset, readers);
        }

        public Table snapshotted(String fingerprint, long offset) {
            return new Table(id, name, topic, snapshot, fingerprint, offset, readers);
        }

        public Table readBy(Set<Integer> imports) {
            return new Table(id, name, topic, snapshot, fingerprint, snapshotOffset, imports);
        }
    }

    public List<Table> all() {
        return handle.select("SELECT * FROM stg.captured_table WHERE source = ? ORDER BY name", source)
                .map((row, context) -> new Table(
                        row.getInt("id"),
                        row.getString("name"),
                        row.getString("topic"),
                        row.getInt("snapshot"),
                        row.getString("fingerprint"),
                        row.getLong("snapshot_offset"),
                        Set.of((Integer[]) row.getArray("readers").getArray())))
                .list();
    }

    public ColumnRecorder columns() {
        return new ColumnRecorder(handle, source);
    }

    public void add(String name, String topic) {
        handle.execute("INSERT INTO stg.captured_table (source, name, topic) VALUES (?, ?, ?)", source, name, topic);
    }

    public void save(Table table) {
        handle.createUpdate("""
                        UPDATE stg.captured_table
                        SET snapshot = :snapshot, fingerprint = :fingerprint, snapshot_offset = :snapshotOffset,
                            readers = :imports
                        WHERE id = :id""")
                .bindMethods(table)
                .bindArray("imports", Integer.class, table.readers())
                .execute();
    }

    public void remove(Table table) {
        handle.useTransaction(transaction -> {
            new LivingKeyStore(transaction).clear(table);
            transaction.execute("DELETE FROM stg.captured_table WHERE id = ?", table.id());
        });
    }
}
