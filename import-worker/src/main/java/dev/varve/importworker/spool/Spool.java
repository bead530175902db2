package dev.varve.importworker.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.AbstractIterator;
import com.google.common.io.Closer;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.BitSet;
import java.util.Iterator;
import java.util.UUID;
import java.util.function.IntPredicate;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Rows in temporary files, numbered from 0 in their order and found by key. One thread at a time may use it. */
public final class Spool implements AutoCloseable {
    private static final int BUFFER_BYTES = 256 << 10;

    private final SpoolFolder folder;
    private final Closer closer = Closer.create();
    private final SpooledRowCodec format = new SpooledRowCodec();
    private final FileChannel file;
    private final CodedOutputStream out;
    private final KeyIndex index;
    private int size;
    private boolean atEnd = true;

    public Spool(SpoolFolder folder) {
        this.folder = folder;
        try {
            file = closer.register(folder.open());
            index = closer.register(new KeyIndex(closer.register(folder.open()), closer.register(folder.open())));
            out = CodedOutputStream.newInstance(Channels.newOutputStream(file), BUFFER_BYTES);
        } catch (IOException e) {
            IOUtils.closeQuietly(closer);
            throw folder.failure(e);
        }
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
            format.write(out, row, key);
            index.add(key, row.digest());
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    /** The number of a row with that key, in UTF-8, or -1. */
    public int find(byte[] key) {
        try {
            return index.find(key);
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    public boolean hasDigest(int row, @Nullable UUID digest) {
        return index.hasDigest(row, digest);
    }

    /** The rows whose key another row has too. */
    public BitSet repeated() {
        try {
            return index.repeated();
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    public int distinctKeys() {
        try {
            return index.distinctKeys();
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    /** The rows with the wanted numbers, in their order. No row may be added, and no other pass run, meanwhile. */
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
