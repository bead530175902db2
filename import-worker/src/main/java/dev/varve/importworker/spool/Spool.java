package dev.varve.importworker.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.AbstractIterator;
import com.google.common.io.Closer;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.varve.platform.spool.SpoolFolder;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.BitSet;
import java.util.Iterator;
import java.util.UUID;
import java.util.function.IntPredicate;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A file's mapped rows in temporary files. They are numbered from 0 in the order in which they were added, and
 * can be found by key. Not thread-safe.
 */
public final class Spool implements AutoCloseable {
    private static final int BUFFER_BYTES = 256 << 10;

    private final SpoolFolder folder;
    private final Closer closer = Closer.create();
    private final SpooledRowCodec codec = new SpooledRowCodec();
    private final FileChannel file;
    private final CodedOutputStream out;
    private final KeyIndex index;
    private int size;
    private boolean atEnd = true;

    public Spool(SpoolFolder folder) {
        this.folder = folder;
        try {
            file = closer.register(folder.open());
            index = new KeyIndex(closer.register(new MappedLongs(folder)), closer.register(new MappedLongs(folder)));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        out = CodedOutputStream.newInstance(Channels.newOutputStream(file), BUFFER_BYTES);
    }

    public int size() {
        return size;
    }

    public void add(SpooledRow row) {
        size = Math.incrementExact(size);
        byte[] key = row.key().getBytes(UTF_8);
        try {
            if (!atEnd) {
                file.position(file.size());
                atEnd = true;
            }
            codec.write(out, row, key);
            index.add(key, row.digest());
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    /** The number of a row with that key, or -1 if there is none. The key is in UTF-8. */
    public int find(byte[] key) {
        return index.find(key);
    }

    public boolean hasDigest(int row, @Nullable UUID digest) {
        return index.hasDigest(row, digest);
    }

    /** Whether the row is a {@linkplain SpooledRow#filtered filtered row's mark}. */
    public boolean isFiltered(int row) {
        return hasDigest(row, SpooledRow.FILTERED_DIGEST);
    }

    /** The numbers of the rows that share their key with another row. */
    public BitSet repeated() {
        return index.repeated();
    }

    /** The numbers of the rows that have the key of an earlier row. */
    public BitSet laterCopies() {
        return index.laterCopies();
    }

    public int distinctKeys() {
        return size - laterCopies().cardinality();
    }

    /**
     * The rows whose numbers are wanted, in order. Don't add a row or start another iterator while this one is in
     * use.
     */
    public Iterator<SpooledRow> rows(IntPredicate wanted) {
        try {
            out.flush();
            atEnd = false;
            CodedInputStream in = CodedInputStream.newInstance(Channels.newInputStream(file.position(0)), BUFFER_BYTES);
            return new AbstractIterator<>() {
                private int next;

                @Override
                protected @Nullable SpooledRow computeNext() {
                    try {
                        for (; next < size && !wanted.test(next); next++) {
                            SpooledRowCodec.skip(in);
                        }
                        return next++ < size ? SpooledRowCodec.read(in) : endOfData();
                    } catch (IOException e) {
                        throw folder.failure(e);
                    }
                }
            };
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    public Iterator<SpooledRow> rows() {
        return rows(row -> true);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(closer);
    }
}
