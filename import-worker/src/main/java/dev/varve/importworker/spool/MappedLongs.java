package dev.varve.importworker.spool;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;

/** An array of numbers that grows as it is used, lies in a file and takes no heap. All are 0 at first. */
final class MappedLongs implements Closeable {
    private static final int SEGMENT_BITS = 17;
    private static final int SEGMENT_LENGTH = 1 << SEGMENT_BITS;
    private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(SEGMENT_LENGTH * Long.BYTES);

    private final FileChannel file;
    private LongBuffer[] segments = {};

    MappedLongs(FileChannel file) {
        this.file = file;
    }

    /** Writes the zeros, since a full disk is an exception here but a fault when mapped memory meets it. */
    void growTo(long length) throws IOException {
        while ((long) segments.length << SEGMENT_BITS < length) {
            long start = file.position();
            for (ByteBuffer zeros = ZEROS.duplicate(); zeros.hasRemaining(); ) {
                file.write(zeros);
            }
            segments = Arrays.copyOf(segments, segments.length + 1);
            segments[segments.length - 1] = file.map(FileChannel.MapMode.READ_WRITE, start, ZEROS.capacity())
                    .order(ByteOrder.nativeOrder())
                    .asLongBuffer();
        }
    }

    long get(long index) {
        return segments[(int) (index >> SEGMENT_BITS)].get((int) index & (SEGMENT_LENGTH - 1));
    }

    void set(long index, long value) {
        segments[(int) (index >> SEGMENT_BITS)].put((int) index & (SEGMENT_LENGTH - 1), value);
    }

    /** A mapping lasts until it is collected, and would keep its disk space as long. */
    @Override
    public void close() throws IOException {
        segments = new LongBuffer[0];
        try (file) {
            if (file.isOpen()) {
                file.truncate(0);
            }
        }
    }
}
