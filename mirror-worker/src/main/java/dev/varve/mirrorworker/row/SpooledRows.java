package dev.varve.mirrorworker.row;

import com.google.common.base.Suppliers;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.varve.fold.schema.Column;
import dev.varve.platform.spool.SpoolFolder;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one table in the order of their surrogate keys, in a temporary file. They are spooled so that a slow target
 * keeps no transaction open on Varve's database. They can be read any number of times, also by several threads.
 */
public final class SpooledRows implements Iterable<Row>, AutoCloseable {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int ROW_BUFFER_BYTES = 512;
    private static final int POSITION_BITS = 40;

    private final MirroredTable table;
    private final SpoolFolder folder;
    private final FileChannel file;
    private final Supplier<List<Extent>> extents = Suppliers.memoize(this::measure);
    private long count;
    private long size;
    private long highestKey;

    private SpooledRows(MirroredTable table, SpoolFolder folder) {
        this.table = table;
        this.folder = folder;
        this.file = folder.open();
    }

    public static SpooledRows of(MirroredTable table, Iterator<Row> rows, SpoolFolder folder) {
        return collect(table, folder, rows::forEachRemaining);
    }

    /** Spools the rows that {@code source} passes to its argument. */
    public static SpooledRows collect(MirroredTable table, SpoolFolder folder, Consumer<Consumer<Row>> source) {
        SpooledRows spool = new SpooledRows(table, folder);
        try {
            spool.write(source);
            return spool;
        } catch (RuntimeException | Error e) {
            spool.close();
            throw e;
        }
    }

    public MirroredTable table() {
        return table;
    }

    public long count() {
        return count;
    }

    /** The highest surrogate key; 0 if there is no row but the unknown member. */
    public long highestKey() {
        return highestKey;
    }

    /** The room that these rows need, for each column. The first call reads them all. */
    public List<Extent> extents() {
        return extents.get();
    }

    @Override
    public Iterator<Row> iterator() {
        return new Reader(0, size);
    }

    /** The rows in consecutive parts, each of which ends once its rows have that many bytes. */
    public List<Iterable<Row>> parts(long bytes) {
        List<Iterable<Row>> parts = new ArrayList<>();
        for (long next = 0; next < size; ) {
            long start = next;
            Reader reader = new Reader(start, size);
            for (long rowBytes = 0; rowBytes < bytes && reader.hasNext(); ) {
                rowBytes += reader.next().bytes().length;
            }
            long end = reader.position;
            parts.add(() -> new Reader(start, end));
            next = end;
        }
        return parts;
    }

    /** The rows in lists of at most that many, and of little more than that many bytes. */
    public Iterable<List<Row>> batches(int mostRows, int bytes) {
        return batches(this, mostRows, bytes);
    }

    /** The same, for some of the rows. */
    public static Iterable<List<Row>> batches(Iterable<Row> some, int mostRows, int bytes) {
        return () -> new AbstractIterator<>() {
            private final Iterator<Row> rows = some.iterator();

            @Override
            protected @Nullable List<Row> computeNext() {
                List<Row> batch = new ArrayList<>();
                for (long size = 0; size < bytes && batch.size() < mostRows && rows.hasNext(); ) {
                    Row row = rows.next();
                    batch.add(row);
                    size += row.bytes().length;
                }
                return batch.isEmpty() ? endOfData() : batch;
            }
        };
    }

    /** The rows in groups that each hold all rows of a key, and rarely those of a second. It keeps 8 bytes for each row. */
    public Iterable<Iterable<Row>> groupedBy(Function<Row, String> key) {
        // Each has the hash of a row's key above the row's position in the file.
        long[] places = new long[Math.toIntExact(count)];
        Reader reader = new Reader(0, size);
        for (int i = 0; i < places.length; i++) {
            long position = reader.position;
            long hash = Hashing.murmur3_32_fixed()
                    .hashUnencodedChars(key.apply(reader.next()))
                    .asInt();
            places[i] = (hash << POSITION_BITS) | position;
        }
        Arrays.sort(places);
        return () -> new AbstractIterator<>() {
            private int next;

            @Override
            protected @Nullable Iterable<Row> computeNext() {
                int start = next;
                while (next < places.length && places[next] >> POSITION_BITS == places[start] >> POSITION_BITS) {
                    next++;
                }
                return start == next
                        ? endOfData()
                        : Lists.transform(
                                Longs.asList(places).subList(start, next),
                                place -> rowAt(place & ((1L << POSITION_BITS) - 1)));
            }
        };
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    private Row rowAt(long position) {
        return new Reader(position, size, ROW_BUFFER_BYTES).next();
    }

    private void write(Consumer<Consumer<Row>> source) {
        DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
        source.accept(row -> append(out, row));
        try {
            out.flush();
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    private void append(DataOutputStream out, Row row) {
        try {
            out.writeInt(row.bytes().length);
            out.write(row.bytes());
        } catch (IOException e) {
            throw folder.failure(e);
        }
        count++;
        size += Integer.BYTES + row.bytes().length;
        highestKey = Math.max(highestKey, row.surrogateKey());
    }

    private List<Extent> measure() {
        Extent[] needed =
                Collections.nCopies(table.columns().size(), Extent.NONE).toArray(Extent[]::new);
        forEach(row -> widen(needed, row));
        return List.of(needed);
    }

    private void widen(Extent[] extents, Row row) {
        FieldReader field = new FieldReader(row);
        for (int i = 0; i < extents.length; i++) {
            Column.Type type = field.next() ? table.columns().get(i).type() : null;
            if (type == Column.Type.DECIMAL) {
                extents[i] = extents[i].union(Extent.of(field.decimal()));
            } else if (type == Column.Type.TEXT && field.length() > extents[i].length()) {
                // Only then is the text decoded, since it has no more characters than bytes.
                extents[i] = extents[i].union(Extent.of(field.text()));
            }
        }
    }

    /** Reads the rows between two positions of the file. */
    private final class Reader implements Iterator<Row> {
        private final long end;
        private final int bufferBytes;
        private long position;
        private ByteBuffer buffer = ByteBuffer.allocate(0);

        Reader(long start, long end) {
            this(start, end, BUFFER_BYTES);
        }

        Reader(long start, long end, int bufferBytes) {
            this.bufferBytes = bufferBytes;
            this.position = start;
            this.end = end;
        }

        @Override
        public boolean hasNext() {
            return position < end;
        }

        @Override
        public Row next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            byte[] bytes = new byte[take(Integer.BYTES).getInt()];
            take(bytes.length).get(bytes);
            return new Row(bytes);
        }

        /** The buffer, with at least that many bytes left, which the caller must read. */
        private ByteBuffer take(int bytes) {
            if (buffer.remaining() < bytes) {
                buffer = buffer.capacity() < bytes ? ByteBuffer.allocate(Math.max(bytes, bufferBytes)) : buffer.clear();
                try {
                    while (buffer.position() < bytes) {
                        if (file.read(buffer, position + buffer.position()) < 0) {
                            throw new EOFException();
                        }
                    }
                } catch (IOException e) {
                    throw folder.failure(e);
                }
                buffer.flip();
            }
            position += bytes;
            return buffer;
        }
    }
}
