package dev.varve.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.events.cell.Cell;
import java.util.UUID;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * Computes the digest by which the fold knows an event that was sent twice. It covers the operation, the source's time,
 * the message key and the row, and nothing that differs in a replay. An instance serves one thread.
 */
final class EventDigester {
    /** Starts the names of a flattened record's fields that hold the envelope's time, which differs in a replay. */
    private static final String ENVELOPE_TIME = ColumnNames.ADDED + "ts_";

    private final StringBuilder text = new StringBuilder();

    UUID of(Event.Op op, long sourceTime, EventRow key, EventRow row) {
        text.setLength(0);
        text.append(op.name()).append(sourceTime);
        append(key);
        append(row);
        long[] hash = MurmurHash3.hash128x64(text.toString().getBytes(UTF_8));
        return new UUID(hash[0], hash[1]);
    }

    private void append(EventRow row) {
        text.append('{');
        for (int index : row.columns().sorted()) {
            String name = row.names().get(index);
            if (!name.startsWith(ENVELOPE_TIME)) {
                Cell cell = row.cell(index);
                // Stored digests have the same code for all kinds of text, and new ones must match them.
                Cell.Kind kind = cell.kind().isText() ? Cell.Kind.TEXT : cell.kind();
                text.append(name).append('\0').append((char) kind.code());
                text.append(cell.text()).append('\0');
            }
        }
    }
}
