package dev.varve.loadservice.table;

import dev.varve.fold.version.TableRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;

/** What is to be written to an entity's table. It is gathered as plain bytes, which another thread reads cheaply. */
public final class EncodedChanges {

    final LongStream.Builder removed = LongStream.builder();

    /** Those of the rewritten rows whose start changes. */
    final LongStream.Builder moved = LongStream.builder();

    final LongStream.Builder ended = LongStream.builder();
    final LongStream.Builder ends = LongStream.builder();
    final List<String> addresses = new ArrayList<>();
    final EncodedRows rewritten;
    final EncodedRows inserted;

    EncodedChanges(RowEncoder encoding) {
        this.rewritten = new EncodedRows(encoding);
        this.inserted = new EncodedRows(encoding);
    }

    public void remove(TableRow row) {
        removed.add(row.surrogateKey());
    }

    public void rewrite(TableRow old, TableRow row) {
        rewritten.append(row);
        if (old.from() != row.from()) {
            vacateStart(old);
        }
    }

    /** Frees the row's start for another row. These or later changes must rewrite it. */
    public void vacateStart(TableRow stored) {
        moved.add(stored.surrogateKey());
    }

    /** For a row of which only the end changes. */
    public void end(TableRow stored, long end) {
        ended.add(stored.surrogateKey());
        ends.add(end);
        addresses.add(Objects.requireNonNull(stored.address()));
    }

    public void insert(TableRow row) {
        inserted.append(row);
    }
}
