package dev.varve.events;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns an event's position in its source's log into bytes that sort, unsigned, in the log's order. The connector is
 * told by the fields of the {@code source} block, since a flattened record seldom names it.
 */
public final class LogPositions {
    private static final Pattern SEQUENCE =
            Pattern.compile("\\[ *(?:null|\"?(-?\\d+)\"?) *, *(?:null|\"?(-?\\d+)\"?) *]");
    private static final int SQL_SERVER_LSN_BYTES = 10;
    private static final byte[] BEFORE_ALL = bytes(0);

    private LogPositions() {}

    /**
     * Returns null if the source gives no position that Varve knows.
     *
     * <p>A snapshot's read without a position is placed before all changes. A change that follows it in the topic then
     * wins, even if the snapshot's clock ran ahead. This is done only if the read has a source time, since the same
     * read in a later snapshot would otherwise pass for a replay.
     */
    static byte @Nullable [] of(JsonNode source, boolean snapshot) {
        byte[] position = logged(source, snapshot);
        return position == null && snapshot && EventTimes.stated(source) != EventTimes.NONE ? BEFORE_ALL : position;
    }

    /** Whether the position is from the source's log, and was not made up for a snapshot's read. */
    public static boolean isLogged(byte @Nullable [] position) {
        return position != null && !Arrays.equals(position, BEFORE_ALL);
    }

    private static byte @Nullable [] logged(JsonNode source, boolean snapshot) {
        try {
            if (source.hasNonNull("file")) {
                return mysql(source);
            }
            if (source.hasNonNull("commit_lsn")) {
                return sqlServer(source);
            }
            return source.hasNonNull("scn") ? oracle(source) : postgres(source, snapshot);
        } catch (IllegalArgumentException anotherConnectorsForm) {
            return null;
        }
    }

    /** Sorts by the previous commit, then by the change's own LSN: the log interleaves transactions, and Debezium sends them in commit order. */
    private static byte @Nullable [] postgres(JsonNode source, boolean snapshot) {
        Matcher sequence = SEQUENCE.matcher(source.path("sequence").asText());
        if (sequence.matches() && sequence.group(2) != null) {
            if (sequence.group(1) != null) {
                return bytes(Long.parseLong(sequence.group(1)), Long.parseLong(sequence.group(2)));
            }
            // A transaction that was open during the snapshot follows it, with lower numbers than the snapshot's.
            long lsn = Long.parseLong(sequence.group(2));
            return snapshot ? bytes(0, 0, lsn) : bytes(0, lsn);
        }
        return source.hasNonNull("lsn") ? bytes(number(source, "lsn"), number(source, "lsn")) : null;
    }

    private static byte[] mysql(JsonNode source) {
        String file = source.path("file").asText();
        long number = Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
        long pos = number(source, "pos");
        if (pos < 0) {
            // MariaDB 11.4 logs no position within a transaction, and Debezium then gives minus the event's length.
            // The -1 sorts last, so such a change follows a snapshot that was taken in the same file.
            String gtid = source.path("gtid").asText();
            return bytes(number, -1, Long.parseUnsignedLong(gtid.substring(gtid.lastIndexOf('-') + 1)));
        }
        return bytes(number, pos, number(source, "row"));
    }

    private static byte[] sqlServer(JsonNode source) {
        return ByteBuffer.allocate(2 * SQL_SERVER_LSN_BYTES + Long.BYTES)
                .put(lsn(source, "commit_lsn"))
                .put(lsn(source, "change_lsn"))
                .putLong(number(source, "event_serial_no"))
                .array();
    }

    private static byte[] lsn(JsonNode source, String field) {
        byte[] lsn = source.hasNonNull(field)
                ? HexFormat.of().parseHex(source.path(field).asText().replace(":", ""))
                : new byte[SQL_SERVER_LSN_BYTES];
        if (lsn.length != SQL_SERVER_LSN_BYTES) {
            throw new IllegalArgumentException(field);
        }
        return lsn;
    }

    /** A snapshot's read has no {@code commit_scn}. It holds all that was committed up to its own {@code scn}. */
    private static byte[] oracle(JsonNode source) {
        long commit = number(source, source.hasNonNull("commit_scn") ? "commit_scn" : "scn");
        return bytes(commit, number(source, "scn"), number(source, "txSeq"));
    }

    private static long number(JsonNode source, String field) {
        JsonNode node = source.path(field);
        if (node.isIntegralNumber()) {
            return node.longValue();
        }
        return source.hasNonNull(field) ? Long.parseUnsignedLong(node.asText()) : 0;
    }

    private static byte[] bytes(long... parts) {
        ByteBuffer bytes = ByteBuffer.allocate(parts.length * Long.BYTES);
        for (long part : parts) {
            bytes.putLong(part);
        }
        return bytes.array();
    }
}
