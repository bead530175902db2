package dev.varve.importworker.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.varve.fold.observation.Observation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the rows of a {@link Spool}. Each starts with its length, so that it can be skipped. Not
 * thread-safe.
 */
final class SpooledRowCodec {
    private static final long NO_TIME = Long.MIN_VALUE;

    private ByteBuffer buffer = ByteBuffer.allocate(1 << 10);

    void write(CodedOutputStream out, SpooledRow row, byte[] key) throws IOException {
        buffer.clear()
                .putLong(row.offset())
                .putLong(Objects.requireNonNullElse(row.micros(), NO_TIME))
                .putShort(row.kind().code());
        UUID digest = row.digest();
        buffer.put((byte) (digest == null ? 0 : 1));
        if (digest != null) {
            buffer.putLong(digest.getMostSignificantBits()).putLong(digest.getLeastSignificantBits());
        }
        put(key);
        put(row.values());
        for (String text : row.unstaged()) {
            put(text == null ? null : text.getBytes(UTF_8));
        }
        out.writeUInt32NoTag(buffer.position());
        out.writeRawBytes(buffer.array(), 0, buffer.position());
    }

    static void skip(CodedInputStream in) throws IOException {
        in.resetSizeCounter();
        in.skipRawBytes(in.readUInt32());
    }

    static SpooledRow read(CodedInputStream in) throws IOException {
        in.resetSizeCounter();
        ByteBuffer row = ByteBuffer.wrap(in.readByteArray());
        long offset = row.getLong();
        long micros = row.getLong();
        Observation.Kind kind = Observation.Kind.of(row.getShort());
        UUID digest = row.get() == 0 ? null : new UUID(row.getLong(), row.getLong());
        String key = new String(Objects.requireNonNull(take(row)), UTF_8);
        byte[] values = take(row);
        List<@Nullable String> unstaged = new ArrayList<>();
        while (row.hasRemaining()) {
            byte[] text = take(row);
            unstaged.add(text == null ? null : new String(text, UTF_8));
        }
        return new SpooledRow(offset, key, kind, micros == NO_TIME ? null : micros, digest, values, unstaged);
    }

    private void put(byte @Nullable [] bytes) {
        int needed = Integer.BYTES + (bytes == null ? 0 : bytes.length);
        if (buffer.remaining() < needed) {
            buffer = ByteBuffer.allocate(2 * buffer.position() + needed).put(buffer.flip());
        }
        buffer.putInt(bytes == null ? -1 : bytes.length);
        if (bytes != null) {
            buffer.put(bytes);
        }
    }

    private static byte @Nullable [] take(ByteBuffer row) {
        int length = row.getInt();
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        row.get(bytes);
        return bytes;
    }
}
