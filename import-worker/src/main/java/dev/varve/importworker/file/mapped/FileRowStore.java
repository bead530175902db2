package dev.varve.importworker.file.mapped;

import com.google.common.collect.Iterators;
import dev.varve.fold.observation.Observation.Kind;
import dev.varve.importworker.spool.Digester;
import dev.varve.importworker.spool.Spool;
import dev.varve.importworker.spool.SpooledRow;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.model.Entity;
import dev.varve.model.Rule;
import dev.varve.platform.database.CopyReader;
import dev.varve.platform.database.CopyWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * A file's mapped rows on their way to staging. Most rows need no query and stay in a spool. Rows that are bad,
 * broke a rule or share their key with another go to the temporary table {@code file_row}, where SQL can compare them.
 * Those that fail the import's {@code where} take no part in that, and wait as {@link FilteredRows}.
 *
 * <p>A row that {@code forget} has erased never enters the table, so it can't fail the job, count as a reject or be quoted
 * in an error. Those that stay in the spool are dropped when it is staged.
 */
public final class FileRowStore {
    /** The SQL condition for the rows of {@code file_row} that will be staged. */
    static final String GOOD = "problem IS NULL AND (rule_action IS NULL OR rule_action = '" + Rule.Action.WARN + "')";

    /** Rows go to the spool in parts of about this size, on another thread. */
    private static final int PART_BYTES = 1 << 20;

    private final ScratchStore scratch;
    private final FileRowEncoder encoder;
    private final Spool spool;
    private final Digester digester = new Digester();
    private final ErasedRowStore erased;
    private final FilteredRows filtered;

    /** The numbers of the spool's rows that have moved to the table. */
    private final BitSet moved = new BitSet();

    private List<SpooledRow> part = new ArrayList<>();
    private int partBytes;
    private boolean tableHasRows;

    /**
     * One mapped row.
     *
     * @param micros its time, if the import has a {@code time} column
     * @param data its cells as JSON, if it may become a reject
     * @param extras values that are not staged, by which later steps sort, compare or aggregate
     */
    public record Entry(
            long line,
            @Nullable Long micros,
            RowOutcome outcome,
            @Nullable String data,
            List<@Nullable String> extras) {
        boolean isFiltered() {
            return outcome instanceof RowOutcome.Filtered;
        }
    }

    /**
     * Creates the table, in place of that of an earlier pass.
     *
     * @param extras how many extras each row has
     */
    public FileRowStore(ScratchStore scratch, Entity entity, int extras, ErasedRowStore erased) {
        this.erased = erased;
        this.scratch = scratch;
        this.encoder = new FileRowEncoder(entity, extras);
        this.spool = scratch.spool();
        this.filtered = new FilteredRows(scratch);
        scratch.handle().execute("DROP TABLE IF EXISTS pg_temp.file_row");
        scratch.handle().execute("CREATE TEMP TABLE file_row (" + encoder.columns() + ")");
    }

    /** The column of {@code file_row} that holds one of the rows' extras. */
    public static String extra(int index) {
        return "extra_" + index;
    }

    /** Rows that are accepted without a warning go to the spool, and the others to the table. */
    public void add(List<Entry> entries) {
        List<Entry> others = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.outcome() instanceof RowOutcome.Accepted row && row.ruleError() == null) {
                addToSpool(encoder.spooled(entry, row));
            } else {
                others.add(entry);
            }
        }
        addToTable(others);
    }

    /** Puts all of the rows in the table, since queries will need them. */
    public void addToTable(List<Entry> entries) {
        addToTable(entries, true);
    }

    /** As {@link #addToTable(List)}, for rows that are yet to be aggregated: their values are not the entity's. */
    public void addToAggregate(List<Entry> entries) {
        addToTable(entries, false);
    }

    /** Moves every row that shares its key with another into the table. Returns whether the table may hold any row. */
    public boolean gatherRepeats() {
        flushPart();
        Handle handle = scratch.handle();
        BitSet shared = spool.repeated();
        if (tableHasRows && spool.size() > 0) {
            try (CopyReader keys = new CopyReader(handle, "SELECT key FROM file_row WHERE key IS NOT NULL")) {
                while (keys.next()) {
                    int row = spool.find(Objects.requireNonNull(keys.bytea()));
                    if (row >= 0) {
                        shared.set(row);
                    }
                }
            }
        }
        shared.andNot(moved);
        if (!shared.isEmpty()) {
            Iterator<SpooledRow> rows =
                    Iterators.filter(spool.rows(shared::get), row -> !erased.covers(row.key(), row.micros()));
            CopyWriter.copy(handle, "file_row", copy -> rows.forEachRemaining(row -> encoder.write(copy, row)));
            moved.or(shared);
            tableHasRows = true;
        }
        return tableHasRows;
    }

    /**
     * The rows to stage, in the file's order. A key whose rows are all left out gets a {@link Kind#KEPT} mark
     * instead, so that {@code clear} doesn't delete it. The marks of filtered rows come last.
     */
    public Spool rowsToStage() {
        Spool rows = passingRows();
        filtered.appendTo(rows);
        return rows;
    }

    /** Whether any row has failed the import's {@code where}. */
    public boolean anyFiltered() {
        return filtered.any();
    }

    private Spool passingRows() {
        if (!gatherRepeats()) {
            return spool;
        }
        return mergedWith("""
                SELECT line, key, %d::smallint, micros, digest, "values" FROM file_row WHERE %s
                UNION ALL
                SELECT min(line), key, %d::smallint, NULL, NULL, NULL FROM file_row
                WHERE key IN (SELECT key FROM file_row WHERE NOT (%2$s))
                GROUP BY key HAVING NOT bool_or(%2$s)
                ORDER BY 1""".formatted(Kind.STATED.code(), GOOD, Kind.KEPT.code()));
    }

    /** Deletes the spool, so that its disk space is free for another pass over the file. */
    public void discard() {
        closeSpool();
        filtered.close();
    }

    /**
     * A new spool with the rows that never moved to the table and those of a query, in the order of their offsets.
     * The query gives offset, key, kind, micros, digest and values.
     */
    public Spool mergedWith(String query) {
        Spool all = scratch.spool();
        try (CopyReader found = new CopyReader(scratch.handle(), query)) {
            Iterator<SpooledRow> queried = found.rows(() -> new SpooledRow(
                    found.bigint(),
                    found.text(),
                    Kind.of(found.smallint()),
                    found.nullableBigint(),
                    found.uuid(),
                    found.bytea(),
                    List.of()));
            Iterators.mergeSorted(
                            List.of(spool.rows(row -> !moved.get(row)), queried),
                            Comparator.comparingLong(SpooledRow::offset))
                    .forEachRemaining(all::add);
        }
        closeSpool();
        return all;
    }

    public ScratchStore scratch() {
        return scratch;
    }

    private void closeSpool() {
        scratch.awaitBackground();
        spool.close();
    }

    private void addToTable(List<Entry> given, boolean withValues) {
        given.stream().filter(Entry::isFiltered).forEach(filtered::add);
        List<Entry> entries = given.stream()
                .filter(entry -> !entry.isFiltered())
                .filter(entry -> !erased.covers(entry.outcome().key(), entry.micros()))
                .map(erased::blankedIfUndated)
                .toList();
        if (entries.isEmpty()) {
            return;
        }
        tableHasRows = true;
        CopyWriter.copy(
                scratch.handle(), "file_row", copy -> entries.forEach(entry -> encoder.write(copy, entry, withValues)));
    }

    /** The row is encoded before it goes to the other thread, while its texts are still in this processor's cache. */
    private void addToSpool(SpooledRow row) {
        part.add(row);
        partBytes += row.bytes();
        if (partBytes >= PART_BYTES || part.size() >= scratch.sizes().rows()) {
            flushPart();
        }
    }

    private void flushPart() {
        List<SpooledRow> rows = part;
        part = new ArrayList<>();
        partBytes = 0;
        scratch.inBackground(() -> rows.forEach(row -> spool.add(row.withDigest(digester))));
    }
}
