package dev.varve.importworker.capture.mysql.types;

import io.debezium.spi.converter.RelationalColumn;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/**
 * Reads MariaDB's COMPRESSED columns, whose values the log holds compressed. Debezium's grammar lacks the word, so its
 * DDL is rewritten to {@code VARCHAR(70000)} or {@code VARBINARY(70000)}: no real column of those types is that long.
 */
final class CompressedColumns {
    private static final int LENGTH = 70_000;

    /** Quoted text, which is passed over, or a type with COMPRESSED after it, which the server prints in a comment. */
    private static final Pattern TYPE = Pattern.compile(
            InetColumns.QUOTED + "|\\b(?:tiny|medium|long|var)?(?:(text|char)|(blob|binary))"
                    + "\\s*(?:\\(\\d+\\))?\\s*(?:/\\*M?!\\d+\\s*)?\\bcompressed\\b(?:\\s*=\\s*zlib)?(?:\\s*\\*/)?",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    /** Parts of a value's first byte: how many bytes give its full length, and whether zlib's header is left out. */
    private static final int LENGTH_BYTES = 0x07;

    private static final int NO_WRAPPER = 0x08;

    private CompressedColumns() {}

    static String disguise(String ddl) {
        return TYPE.matcher(ddl).replaceAll(found -> {
            if (found.group(1) == null && found.group(2) == null) {
                return Matcher.quoteReplacement(found.group());
            }
            return (found.group(1) == null ? "VARBINARY(" : "VARCHAR(") + LENGTH + ")";
        });
    }

    static boolean isOne(RelationalColumn column) {
        return column.typeName().startsWith("VAR") && column.length().orElse(0) == LENGTH;
    }

    /** A short value is stored as it is, after a zero byte. */
    static byte[] uncompress(byte[] stored) {
        if (stored.length == 0 || stored[0] == 0) {
            return Arrays.copyOfRange(stored, Math.min(1, stored.length), stored.length);
        }
        int start = 1 + (stored[0] & LENGTH_BYTES);
        Inflater inflater = new Inflater((stored[0] & NO_WRAPPER) != 0);
        try (var bytes =
                new InflaterInputStream(new ByteArrayInputStream(stored, start, stored.length - start), inflater)) {
            return bytes.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            inflater.end();
        }
    }
}
