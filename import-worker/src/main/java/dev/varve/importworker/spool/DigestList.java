package dev.varve.importworker.spool;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.varve.platform.spool.SpoolFolder;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Keys, each with the digest of its row, in a temporary file. Add them all first, and then read them. */
public final class DigestList implements AutoCloseable {
    private static final int BUFFER_BYTES = 256 << 10;

    private final SpoolFolder folder;
    private final FileChannel file;
    private final CodedOutputStream out;
    private long size;

    public DigestList(SpoolFolder folder) {
        this.folder = folder;
        file = folder.open();
        out = CodedOutputStream.newInstance(Channels.newOutputStream(file), BUFFER_BYTES);
    }

    /** The key is in UTF-8. */
    public void add(byte[] key, @Nullable UUID digest) {
        size++;
        try {
            out.writeByteArrayNoTag(key);
            out.writeBoolNoTag(digest != null);
            if (digest != null) {
                out.writeFixed64NoTag(digest.getMostSignificantBits());
                out.writeFixed64NoTag(digest.getLeastSignificantBits());
            }
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    public void forEach(BiConsumer<byte[], @Nullable UUID> use) {
        try {
            out.flush();
            CodedInputStream in = CodedInputStream.newInstance(Channels.newInputStream(file.position(0)), BUFFER_BYTES);
            for (long read = 0; read < size; read++) {
                in.resetSizeCounter();
                use.accept(in.readByteArray(), in.readBool() ? new UUID(in.readFixed64(), in.readFixed64()) : null);
            }
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(file);
    }
}
