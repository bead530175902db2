package dev.varve.importworker.capture.mysql.types;

import dev.varve.importworker.capture.engine.ColumnConversion;
import io.debezium.spi.converter.RelationalColumn;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Converts MariaDB's INET4 and INET6. Debezium's grammar lacks these types, so its DDL is rewritten to {@code
 * BINARY(1004)} and {@code BINARY(1006)}: no real BINARY column is that long.
 */
final class InetColumns {
    /** A pattern for a string or a quoted name in DDL. */
    static final String QUOTED = "'(?:[^'\\\\]++|\\\\.)*+'|`[^`]*+`";

    private static final int INET4_LENGTH = 1004;
    private static final int INET6_LENGTH = 1006;

    /** Quoted text, which is passed over, or one of the types after a column's name. */
    private static final Pattern TYPE =
            Pattern.compile(QUOTED + "|(?<=[\\w`\"]\\s{1,80})inet([46])\\b", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private InetColumns() {}

    static String disguise(String ddl) {
        return TYPE.matcher(ddl).replaceAll(found -> {
            if (found.group(1) == null) {
                return Matcher.quoteReplacement(found.group());
            }
            return "BINARY(" + (found.group(1).equals("4") ? INET4_LENGTH : INET6_LENGTH) + ")";
        });
    }

    /** Null for a real BINARY column. The log drops an address's zero bytes at the end. */
    static @Nullable ColumnConversion conversion(RelationalColumn column) {
        int length = column.length().orElse(0);
        if (length != INET4_LENGTH && length != INET6_LENGTH) {
            return null;
        }
        return new ColumnConversion(SchemaBuilder.string(), value -> {
            if (value instanceof byte[] logged) {
                return length == INET4_LENGTH ? dotted(Arrays.copyOf(logged, 4)) : inet6(Arrays.copyOf(logged, 16));
            }
            return (String) value;
        });
    }

    private static String dotted(byte[] address) {
        return IntStream.range(address.length - 4, address.length)
                .mapToObj(i -> Integer.toString(Byte.toUnsignedInt(address[i])))
                .collect(Collectors.joining("."));
    }

    /** As MariaDB prints it, which unlike RFC 5952 also shortens a single group of zeros. */
    private static String inet6(byte[] address) {
        char[] groups = new char[8];
        ByteBuffer.wrap(address).asCharBuffer().get(groups);
        int gapStart = 0;
        int gapLength = 0;
        for (int i = 0, zeros = 0; i < groups.length; i++) {
            zeros = groups[i] == 0 ? zeros + 1 : 0;
            if (zeros > gapLength) {
                gapStart = i + 1 - zeros;
                gapLength = zeros;
            }
        }
        if (gapStart == 0 && (gapLength == 6 || (gapLength == 5 && groups[5] == 0xffff))) {
            return (gapLength == 6 ? "::" : "::ffff:") + dotted(address);
        }
        String rest = hex(groups, gapStart + gapLength, groups.length);
        return gapLength == 0 ? rest : hex(groups, 0, gapStart) + "::" + rest;
    }

    private static String hex(char[] groups, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> Integer.toHexString(groups[i]))
                .collect(Collectors.joining(":"));
    }
}
