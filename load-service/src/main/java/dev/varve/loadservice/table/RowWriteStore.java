package dev.varve.loadservice.table;

import dev.varve.fold.refold.ChangeBatch;
import dev.varve.fold.schema.Column;
import dev.varve.fold.version.TableRow;
import dev.varve.model.value.Times;
import dev.varve.platform.database.CopyWriter;
import dev.varve.platform.database.Databases;
import dev.varve.platform.table.EntityTable;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.jdbi.v3.core.Handle;

/** Writes typed row changes to an entity's table, in bulk. */
public final class RowWriteStore {
    private final Handle handle;
    private final EntityTable table;
    private final List<Column> columns;
    private final long job;
    private final long loadTime;
    private final boolean listsChangedRows;
    private final RowEncoder encoder;

    /**
     * @param loadTime the clock time, in microseconds, that the written rows get
     * @param listsChangedRows whether to note them in {@link ChangedRowTable}, for mirrors and readers
     */
    public RowWriteStore(Handle handle, EntityTable table, long job, long loadTime, boolean listsChangedRows) {
        this.handle = handle;
        this.table = table;
        this.columns = table.schema().columns();
        this.job = job;
        this.loadTime = loadTime;
        this.listsChangedRows = listsChangedRows;
        this.encoder = new RowEncoder(table.schema(), loadTime);
    }

    public ChangeBatch newBatch() {
        return new EncodedChanges(encoder, this::write);
    }

    /** Returns whether the unknown member was missing or changed. */
    public boolean restoreUnknown() {
        boolean restored = new SchemaStore(handle).run(table.restoreUnknown()) > 0;
        if (restored) {
            handle.execute(
                    "UPDATE %s SET %s = ?::timestamp WHERE %s = -1"
                            .formatted(table.name(), Column.UPDATED_AT, table.surrogateKey()),
                    Times.text(loadTime));
            listChanged(LongStream.of(TableRow.UNKNOWN));
        }
        return restored;
    }

    /**
     * The unique index forbids that two rows of a key share a start, even for a moment. So rows whose start changes are
     * first parked at starts of their own beyond the year 9999, and inserts come last.
     */
    private void write(EncodedChanges changes) {
        execute("DELETE FROM %s WHERE %s = ANY(?)", changes.removed.build().toArray());
        execute(
                "UPDATE %s SET " + Column.VALID_FROM
                        + " = timestamp '10000-01-01' + %2$s * interval '1 microsecond' WHERE %2$s = ANY(?)",
                changes.vacating.build().toArray());
        rewrite(changes.rewritten);
        end(changes.ended.build().toArray(), changes.ends.build().toArray(), changes.endedCtids);
        copy(table.name(), changes.inserted);
        new UnresolvedReferenceStore(handle, table).write(job, changes.unresolved);
        listChanged(changes.touched.build());
        if (listsChangedRows) {
            new ChangedRowTable(handle).addRemoved(table.entity().id(), changes.keysOfRemoved);
        }
    }

    private void listChanged(LongStream surrogateKeys) {
        if (listsChangedRows) {
            new ChangedRowTable(handle).add(table.entity().id(), surrogateKeys.toArray());
        }
    }

    private void rewrite(List<byte[]> rows) {
        if (rows.isEmpty()) {
            return;
        }
        handle.execute("CREATE TEMP TABLE rewritten (LIKE " + table.name() + ")");
        copy("rewritten", rows);
        List<Column> changing = columns.stream()
                .filter(column -> column.role() != Column.Role.SURROGATE_KEY && column.role() != Column.Role.LOADED_AT)
                .toList();
        String assignments =
                "(%s) = (%s)".formatted(EntityTable.names("", changing), EntityTable.names("r.", changing));
        update(assignments, "rewritten r", presentCtid(), rows.size());
        handle.execute("DROP TABLE rewritten");
    }

    /** Sets the ends of rows. This is the commonest update, and needs neither a temporary table nor an index. */
    private void end(long[] surrogateKeys, long[] ends, List<String> ctids) {
        if (surrogateKeys.length > 0) {
            update(
                    "%s = %s, %s = (SELECT ?::timestamp)"
                            .formatted(Column.VALID_TO, timestamp("r.bg_end"), Column.UPDATED_AT),
                    "unnest(?, ?, ?::text[]) r (" + table.surrogateKey() + ", bg_end, bg_read_at)",
                    "r.bg_read_at::tid",
                    surrogateKeys.length,
                    Times.text(loadTime),
                    Databases.array(surrogateKeys),
                    Databases.array(ends),
                    Databases.array(ctids));
        }
    }

    /** Whole days are added separately, because an interval is multiplied in floating point and would lose digits. */
    private static String timestamp(String micros) {
        return "date 'epoch' + (%1$s / 86400000000)::int + %1$s %% 86400000000 * interval '1 microsecond'"
                .formatted(micros);
    }

    /**
     * Updates rows by their ctid, which leaves the planner no way to scan the table, whatever its statistics say. A row
     * that a user has updated meanwhile has another ctid, and is found in a second try.
     */
    private void update(String assignments, String source, String ctid, int rows, Object... arguments) {
        UnaryOperator<String> statement =
                at -> """
                UPDATE %s t SET %s FROM (SELECT r.*, %s AS bg_address FROM %s OFFSET 0) r
                WHERE t.ctid = r.bg_address AND t.%5$s IS NOT DISTINCT FROM r.%5$s""".formatted(table.name(), assignments, at, source, table.surrogateKey());
        if (handle.execute(statement.apply(ctid), arguments) < rows) {
            handle.execute(statement.apply(presentCtid()), arguments);
        }
    }

    private String presentCtid() {
        return "(SELECT ctid FROM %s s WHERE s.%2$s = r.%2$s)".formatted(table.name(), table.surrogateKey());
    }

    private void copy(String target, List<byte[]> rows) {
        if (!rows.isEmpty()) {
            CopyWriter.copy(
                    handle, target + " (" + EntityTable.names("", columns) + ")", copy -> rows.forEach(copy::encoded));
        }
    }

    private void execute(String template, long[] surrogateKeys) {
        if (surrogateKeys.length > 0) {
            handle.execute(template.formatted(table.name(), table.surrogateKey()), Databases.array(surrogateKeys));
        }
    }
}
