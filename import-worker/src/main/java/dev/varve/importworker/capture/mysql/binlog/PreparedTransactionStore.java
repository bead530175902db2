package dev.varve.importworker.capture.mysql.binlog;

import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Stores the changes of a source's XA transactions until the log says whether they are committed. */
public record PreparedTransactionStore(Handle handle, String source, int pageSize) {
    static final int PAGE_SIZE = 100;

    public PreparedTransactionStore(OwnedCaptureStore owned) {
        this(owned.handle(), owned.source(), PAGE_SIZE);
    }

    /** {@code tables} has the ids of those that were in the stream when it was prepared. */
    record Prepared(long id, Set<Integer> tables) {}

    /** An event as its topic would have it, and its number within the transaction. Public for Jdbi. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Change(int number, int tableId, byte @Nullable [] key, byte[] event) {}

    /**
     * Stores a transaction and returns its id. If it is being read again after a restart, it replaces what was stored.
     */
    long begin(BinlogPoint start, Collection<CapturedTable> tables) {
        handle.execute(
                "DELETE FROM stg.prepared_transaction WHERE source = ? AND file = ? AND position = ?",
                source,
                start.file(),
                start.position());
        return handle.createQuery("""
                        INSERT INTO stg.prepared_transaction (source, file, position, tables)
                        VALUES (:source, :file, :position, :tables) RETURNING id""")
                .bind("source", source)
                .bindMethods(start)
                .bindArray(
                        "tables",
                        Integer.class,
                        tables.stream().map(CapturedTable::id).toList())
                .mapTo(long.class)
                .one();
    }

    void add(long transaction, List<Change> changes) {
        try (PreparedBatch batch = handle.prepareBatch(
                "INSERT INTO stg.prepared_change VALUES (:transaction, :number, :tableId, :key, :event)")) {
            changes.forEach(change ->
                    batch.bind("transaction", transaction).bindMethods(change).add());
            batch.execute();
        }
    }

    /** The log tells the xid only after the changes. */
    void name(long transaction, String xid) {
        handle.execute("UPDATE stg.prepared_transaction SET xid = ? WHERE id = ?", xid, transaction);
    }

    /**
     * The latest transaction with this xid before that point. An xid can be used again once its transaction has ended.
     */
    Optional<Prepared> find(String xid, BinlogPoint at) {
        return handle.select("""
                        SELECT id, tables FROM stg.prepared_transaction
                        WHERE source = ? AND xid = ? AND (file, position) < (?, ?)
                        ORDER BY file DESC, position DESC LIMIT 1""", source, xid, at.file(), at.position())
                .map(ConstructorMapper.of(Prepared.class))
                .findOne();
    }

    /** The next changes after that number. */
    List<Change> changes(long transaction, int after) {
        return handle.select("""
                        SELECT number, table_id, key, event FROM stg.prepared_change
                        WHERE transaction = ? AND number > ? ORDER BY number LIMIT ?""", transaction, after, pageSize)
                .map(ConstructorMapper.of(Change.class))
                .list();
    }

    void remove(long transaction) {
        handle.execute("DELETE FROM stg.prepared_transaction WHERE id = ?", transaction);
    }

    public void clear() {
        handle.execute("DELETE FROM stg.prepared_transaction WHERE source = ?", source);
    }
}
