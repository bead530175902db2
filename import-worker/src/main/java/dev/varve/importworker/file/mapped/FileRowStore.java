package dev.varve.importworker.file.mapped;

import com.google.common.collect.Iterators;
import dev.varve.fold.observation.Observation.Kind;
import dev.varve.importworker.spool.Digester;
import dev.varve.importworker.spool.Spool;
import dev.varve.importworker.spool.SpooledRow;
import dev.varve.mapping.RuleError;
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
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * A file's mapped rows on their way to staging. Most need no query, and stay in a spool. Those that are faulty, and
 * those that share their key with another, go to the temporary table {@code file_row}.
 */
public final class FileRowStore {
    /** Holds for the rows of {@code file_row} that are loaded. */
    static final String GOOD = "problem IS NULL AND (rule_action IS NULL OR rule_action = '" + Rule.Action.WARN + "')";

    /** Rows go to the spool in parts of about this size, on another thread. */
    private static final int PART_BYTES = 1 << 20;

    private final ScratchStore scratch;
    private final FileRowEncoder encoder;
    private final Spool spool;
    private final Digester digester = new Digester();

    /** The spool's rows that the table has taken over. */
    private final BitSet moved = new BitSet();

    private List<SpooledRow> part = new ArrayList<>();
    private int partBytes;
    private boolean tabled;
    private boolean faulty;

    /**
     * One row.
     *
     * @param values by the slots of the entity's layout; null where they won't be staged
     * @param problem why it is a bad row
     * @param data the row as the file has it, if it may become a reject
     * @param extras what later steps sort, compare or aggregate by, for the columns {@link #extra}
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
    public record Entry(
            long line,
            @Nullable String key,
            @Nullable Long micros,
            @Nullable String @Nullable [] values,
            @Nullable String problem,
            @Nullable RuleError broken,
            @Nullable String data,
            List<@Nullable String> extras) {}

    /** Makes the table, in place of any before it. */
    public FileRowStore(ScratchStore scratch, Entity entity, int extras) {
        this.scratch = scratch;
        this.encoder = new FileRowEncoder(entity, extras);
        this.spool = scratch.spool();
        scratch.handle().execute("DROP TABLE IF EXISTS pg_temp.file_row");
        scratch.handle().execute("CREATE TEMP TABLE file_row (" + encoder.columns() + ")");
    }

    public static String extra(int index) {
        return "extra_" + index;
    }

    public void add(List<Entry> entries) {
        add(entries, FileRowStore::plain);
    }

    /** For rows that queries will need, all of them. */
    public void addToTable(List<Entry> entries) {
        add(entries, entry -> false);
    }

    /** Brings all rows of a key into the table if it has several. Returns whether the table may hold any row. */
    public boolean gatherRepeats() {
        spoolPart();
        Handle handle = scratch.handle();
        BitSet shared = spool.repeated();
        if (tabled && spool.size() > 0) {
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
            CopyWriter.copy(
                    handle,
                    "file_row",
                    copy -> spool.rows(shared::get).forEachRemaining(row -> encoder.write(copy, row)));
            moved.or(shared);
            tabled = true;
        }
        return tabled;
    }

    /** The good rows in the file's order. A key that has none is marked as held, so {@code clear} leaves it alone. */
    public Spool good() {
        if (!gatherRepeats()) {
            return spool;
        }
        return with("""
                SELECT line, key, %d::smallint, micros, digest, "values" FROM file_row WHERE %s
                UNION ALL
                SELECT min(line), key, %d::smallint, NULL, NULL, NULL FROM file_row
                WHERE key IN (SELECT key FROM file_row WHERE NOT (%2$s))
                GROUP BY key HAVING NOT bool_or(%2$s)
                ORDER BY 1""".formatted(Kind.STATED.code(), GOOD, Kind.KEPT.code()));
    }

    /** Frees the disk for another pass over the file. */
    public void discard() {
        scratch.catchUp();
        spool.close();
    }

    /** The spool's own rows, merged by offset with a query's offset, key, kind, micros, digest and values. */
    public Spool with(String query) {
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
        discard();
        return all;
    }

    public ScratchStore scratch() {
        return scratch;
    }

    /** Whether a row may be bad or have broken a rule. If not, no query need look for one. */
    boolean faulty() {
        return faulty;
    }

    /** Takes the number of rows that a statement gave a problem. */
    public boolean marked(int rows) {
        faulty |= rows > 0;
        return rows > 0;
    }

    private void add(List<Entry> entries, Predicate<Entry> spooled) {
        List<Entry> others = new ArrayList<>();
        for (Entry entry : entries) {
            if (spooled.test(entry)) {
                hold(entry);
            } else {
                others.add(entry);
                faulty |= entry.problem() != null || entry.broken() != null;
            }
        }
        if (!others.isEmpty()) {
            tabled = true;
            CopyWriter.copy(scratch.handle(), "file_row", copy -> others.forEach(entry -> encoder.write(copy, entry)));
        }
    }

    private static boolean plain(Entry entry) {
        return entry.values() != null && entry.problem() == null && entry.broken() == null;
    }

    /** Encodes here, where the entry's texts are still in the processor's cache. */
    private void hold(Entry entry) {
        SpooledRow row = encoder.spooled(entry);
        part.add(row);
        partBytes += row.bytes();
        if (partBytes >= PART_BYTES) {
            spoolPart();
        }
    }

    private void spoolPart() {
        List<SpooledRow> rows = part;
        part = new ArrayList<>();
        partBytes = 0;
        scratch.behind(() -> rows.forEach(row -> spool.add(row.digested(digester))));
    }
}
