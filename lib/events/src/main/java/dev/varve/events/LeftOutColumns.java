package dev.varve.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.util.List;

/**
 * The header in which a capture names the columns that the table has and the event omits, since no import read them.
 * It tells such a column from one that was dropped at the source.
 */
public final class LeftOutColumns {
    public static final String HEADER = "varve.left-out-columns";

    /** No database allows it in a name. */
    private static final String SEPARATOR = "\0";

    private LeftOutColumns() {}

    /** The header's text, which is written in UTF-8. */
    public static String encode(List<String> columns) {
        return String.join(SEPARATOR, columns);
    }

    public static List<String> of(RawRecord record) {
        byte[] header = record.headers().get(HEADER);
        return header == null ? List.of() : Splitter.on(SEPARATOR).splitToList(new String(header, UTF_8));
    }
}
