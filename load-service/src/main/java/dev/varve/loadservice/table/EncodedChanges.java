package dev.varve.loadservice.table;

import dev.varve.fold.refold.ChangeBatch;
import dev.varve.fold.refold.RowChange;
import dev.varve.fold.version.TableRow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * A batch of row changes, sorted by the statement that will write them. Each row is encoded as it is added, while it is
 * still in the folding thread's cache, so the writing thread only has to send bytes.
 */
final class EncodedChanges implements ChangeBatch {
    /** The surrogate keys of all rows that are different afterwards, in the table or only in its views. */
    final LongStream.Builder touched = LongStream.builder();

    /** The surrogate keys of the removed rows. */
    final LongStream.Builder removed = LongStream.builder();

    /** The business keys of the removed rows. */
    final Set<String> keysOfRemoved = new HashSet<>();

    /** The surrogate keys of the rows whose start will change. */
    final LongStream.Builder vacating = LongStream.builder();

    /** For each row of which only the end changes: its surrogate key, its new end, and its ctid when it was read. */
    final LongStream.Builder ended = LongStream.builder();

    final LongStream.Builder ends = LongStream.builder();
    final List<String> endedCtids = new ArrayList<>();

    final EncodedRows rewritten;
    final EncodedRows inserted;
    final List<UnresolvedReferenceStore.Change> unresolved = new ArrayList<>();
    private final Consumer<EncodedChanges> writer;

    EncodedChanges(RowEncoder encoder, Consumer<EncodedChanges> writer) {
        this.rewritten = new EncodedRows(encoder);
        this.inserted = new EncodedRows(encoder);
        this.writer = writer;
    }

    @Override
    public void add(RowChange change) {
        touched.add(change.surrogateKey());
        if (change instanceof RowChange.Inserted insert) {
            inserted.append(insert.row());
        } else if (change instanceof RowChange.Updated update) {
            update(update);
        } else {
            removed.add(change.surrogateKey());
            keysOfRemoved.add(change.key());
        }
    }

    private void update(RowChange.Updated update) {
        TableRow before = update.before();
        if (update.onlyEnd()) {
            ended.add(before.surrogateKey());
            ends.add(update.after().to());
            endedCtids.add(((RowReadStore.Ctid) Objects.requireNonNull(before.locator())).text());
            return;
        }
        rewritten.append(update.after());
        if (before.from() != update.after().from()) {
            vacateStart(before.surrogateKey());
        }
    }

    @Override
    public void vacateStart(long surrogateKey) {
        vacating.add(surrogateKey);
    }

    @Override
    public void impliedEndChanged(long surrogateKey) {
        touched.add(surrogateKey);
    }

    @Override
    public void unresolvedChanged(long surrogateKey, int before, int after) {
        unresolved.add(new UnresolvedReferenceStore.Change(surrogateKey, before, after));
    }

    @Override
    public void write() {
        writer.accept(this);
    }
}
