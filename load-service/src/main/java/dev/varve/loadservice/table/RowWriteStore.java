package dev.varve.loadservice.table;

import dev.varve.model.value.Times;
import dev.varve.platform.database.CopyWriter;
import dev.varve.platform.database.Databases;
import dev.varve.platform.table.EntityTable;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;

/** Writes an entity's table in bulk. */
public final class RowWriteStore {
    private final Handle handle;
    private final EntityTable table;
    private final long clock;
    private final RowEncoder encoding;

    public RowWriteStore(Handle handle, EntityTable table, long clock) {
        this.handle = handle;
        this.table = table;
        this.clock = clock;
        this.encoding = new RowEncoder(table, clock);
    }

    /** Empty ones. One thread at a time may add to this writer's changes. */
    public EncodedChanges changes() {
        return new EncodedChanges(encoding);
    }

    /** In an order in which no two rows of a key ever share a start. */
    public void write(EncodedChanges changes) {
        execute("DELETE FROM %s WHERE %s = ANY(?)", changes.removed.build().toArray());
        execute(
                "UPDATE %s SET " + EntityTable.FROM
                        + " = timestamp '10000-01-01' + %2$s * interval '1 microsecond' WHERE %2$s = ANY(?)",
                changes.moved.build().toArray());
        rewrite(changes.rewritten);
        end(changes.ended.build().toArray(), changes.ends.build().toArray(), changes.addresses);
        copy(table.name(), changes.inserted);
    }

    /** Returns whether the unknown member was missing or changed. */
    public boolean restoreUnknown() {
        boolean restored = new SchemaStore(handle).run(table.restoreUnknown()) > 0;
        if (restored) {
            handle.execute(
                    "UPDATE %s SET %s = ?::timestamp WHERE %s = -1"
                            .formatted(table.name(), EntityTable.UPDATED, table.surrogateKey()),
                    Times.text(clock));
        }
        return restored;
    }

    private void rewrite(List<byte[]> rows) {
        if (rows.isEmpty()) {
            return;
        }
        handle.execute("CREATE TEMP TABLE rewritten (LIKE " + table.name() + ")");
        copy("rewritten", rows);
        List<String> changing = encoding.columns().subList(1, encoding.columns().size() - 1);
        String assignments = "(%s) = (r.%s)".formatted(String.join(", ", changing), String.join(", r.", changing));
        update(assignments, "rewritten r", addressNow(), rows.size());
        handle.execute("DROP TABLE rewritten");
    }

    /** The commonest change, which needs neither a table of its own nor an index. */
    private void end(long[] surrogateKeys, long[] ends, List<String> addresses) {
        if (surrogateKeys.length > 0) {
            update(
                    EntityTable.TO + " = " + timestamp("r.bg_end") + ", " + EntityTable.UPDATED
                            + " = (SELECT ?::timestamp)",
                    "unnest(?, ?, ?::text[]) r (" + table.surrogateKey() + ", bg_end, bg_read_at)",
                    "r.bg_read_at::tid",
                    surrogateKeys.length,
                    Times.text(clock),
                    Databases.array(surrogateKeys),
                    Databases.array(ends),
                    Databases.array(addresses));
        }
    }

    /** Whole days go apart, since an interval is multiplied in floating point. */
    private static String timestamp(String micros) {
        return "date 'epoch' + (%1$s / 86400000000)::int + %1$s %% 86400000000 * interval '1 microsecond'"
                .formatted(micros);
    }

    /**
     * Goes by each row's address, which leaves the planner no way to scan the table, whatever its statistics say. A row
     * that a user updates meanwhile moves, and is found in a second try.
     */
    private void update(String assignments, String source, String address, int rows, Object... arguments) {
        UnaryOperator<String> statement =
                at -> """
                UPDATE %s t SET %s FROM (SELECT r.*, %s AS bg_address FROM %s OFFSET 0) r
                WHERE t.ctid = r.bg_address AND t.%5$s IS NOT DISTINCT FROM r.%5$s""".formatted(table.name(), assignments, at, source, table.surrogateKey());
        if (handle.execute(statement.apply(address), arguments) < rows) {
            handle.execute(statement.apply(addressNow()), arguments);
        }
    }

    private String addressNow() {
        return "(SELECT ctid FROM %s s WHERE s.%2$s = r.%2$s)".formatted(table.name(), table.surrogateKey());
    }

    private void copy(String target, List<byte[]> rows) {
        if (!rows.isEmpty()) {
            CopyWriter.copy(
                    handle,
                    target + " (" + String.join(", ", encoding.columns()) + ")",
                    copy -> rows.forEach(copy::encoded));
        }
    }

    private void execute(String template, long[] surrogateKeys) {
        if (surrogateKeys.length > 0) {
            handle.execute(template.formatted(table.name(), table.surrogateKey()), Databases.array(surrogateKeys));
        }
    }
}
