package dev.varve.loadservice.table;

import dev.varve.fold.version.TableRow;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;

/**
 * A list of rows in the format of COPY. Past some megabytes, rows are kept as they are and encoded only while they are
 * sent: thousands of versions may share one large value, of which each encoded row would hold a copy.
 */
final class EncodedRows extends AbstractList<byte[]> {
    private static final int MOST_BYTES = 8 << 20;

    private final RowEncoder encoder;
    private final List<byte[]> encoded = new ArrayList<>();
    private final List<TableRow> others = new ArrayList<>();
    private long bytes;

    EncodedRows(RowEncoder encoder) {
        this.encoder = encoder;
    }

    void append(TableRow row) {
        if (bytes < MOST_BYTES) {
            byte[] next = encoder.encode(row);
            bytes += next.length;
            encoded.add(next);
        } else {
            others.add(row);
        }
    }

    @Override
    public byte[] get(int index) {
        return index < encoded.size() ? encoded.get(index) : encoder.encode(others.get(index - encoded.size()));
    }

    @Override
    public int size() {
        return encoded.size() + others.size();
    }
}
