package dev.varve.loadservice.table;

import dev.varve.fold.version.TableRow;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;

/**
 * Rows as COPY sends them. Past some megabytes they are encoded only while they are sent: thousands of versions may
 * share one large value, which each encoded row would hold again.
 */
final class EncodedRows extends AbstractList<byte[]> {
    private static final int MOST_BYTES = 8 << 20;

    private final RowEncoder encoding;
    private final List<byte[]> encoded = new ArrayList<>();
    private final List<TableRow> others = new ArrayList<>();
    private long bytes;

    EncodedRows(RowEncoder encoding) {
        this.encoding = encoding;
    }

    void append(TableRow row) {
        if (bytes < MOST_BYTES) {
            byte[] next = encoding.encode(row);
            bytes += next.length;
            encoded.add(next);
        } else {
            others.add(row);
        }
    }

    @Override
    public byte[] get(int index) {
        return index < encoded.size() ? encoded.get(index) : encoding.encode(others.get(index - encoded.size()));
    }

    @Override
    public int size() {
        return encoded.size() + others.size();
    }
}
