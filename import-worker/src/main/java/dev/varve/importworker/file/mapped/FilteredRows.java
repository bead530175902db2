package dev.varve.importworker.file.mapped;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.importworker.spool.Spool;
import dev.varve.importworker.spool.SpooledRow;
import java.util.BitSet;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a file's rows that fail the import's {@code where}. Each is staged as a mark, whether or not the import holds
 * the key now: an undo or a late file can change that.
 */
final class FilteredRows {
    private final ScratchStore scratch;
    private @Nullable Spool marks;

    FilteredRows(ScratchStore scratch) {
        this.scratch = scratch;
    }

    void add(FileRowStore.Entry entry) {
        if (marks == null) {
            marks = scratch.spool();
        }
        String key = entry.outcome().key();
        if (key != null) {
            marks.add(SpooledRow.filtered(entry.line(), key, entry.micros()));
        }
    }

    boolean any() {
        return marks != null;
    }

    /**
     * Adds the marks to the file's other rows. A mark without a time of its own is added only if it is all that the file
     * says of its key, so a row that passes wins over one that fails.
     */
    void appendTo(Spool rows) {
        if (marks == null) {
            return;
        }
        BitSet repeats = marks.laterCopies();
        BitSet wanted = new BitSet();
        Iterator<SpooledRow> all = marks.rows();
        for (int number = 0; all.hasNext(); number++) {
            SpooledRow mark = all.next();
            wanted.set(
                    number,
                    mark.micros() != null
                            || (!repeats.get(number) && rows.find(mark.key().getBytes(UTF_8)) < 0));
        }
        marks.rows(wanted::get).forEachRemaining(rows::add);
        close();
    }

    void close() {
        if (marks != null) {
            marks.close();
        }
    }
}
