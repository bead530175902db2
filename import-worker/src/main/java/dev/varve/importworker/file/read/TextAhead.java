package dev.varve.importworker.file.read;

import dev.varve.platform.work.Ahead;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** Fetches, unpacks and decodes text on another thread, while its reader parses what came before. */
final class TextAhead extends Reader {
    private static final int BLOCK_CHARS = 256 << 10;

    private final Reader text;
    private final Ahead<CharBuffer> blocks;
    private CharBuffer block = CharBuffer.allocate(0);

    TextAhead(Reader text) {
        this.text = text;
        this.blocks = new Ahead<>(Stream.generate(this::nextBlock)
                .takeWhile(CharBuffer::hasRemaining)
                .iterator());
    }

    @Override
    public int read(char[] target, int offset, int most) throws IOException {
        try {
            if (!block.hasRemaining() && blocks.hasNext()) {
                block = Objects.requireNonNull(blocks.next());
            }
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
        int count = Math.min(most, block.remaining());
        block.get(target, offset, count);
        return count == 0 && most > 0 ? -1 : count;
    }

    @Override
    public void close() throws IOException {
        blocks.close();
        text.close();
    }

    private CharBuffer nextBlock() {
        try {
            char[] chars = new char[BLOCK_CHARS];
            return CharBuffer.wrap(chars, 0, IOUtils.read(text, chars));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
