package dev.varve.importworker.capture.mysql.types;

import dev.varve.importworker.capture.engine.ColumnConversion;
import io.debezium.connector.binlog.charset.BinlogCharsetRegistry;
import io.debezium.connector.mariadb.charset.MariaDbCharsetRegistry;
import io.debezium.spi.converter.RelationalColumn;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Types;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Function;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the log's text. Debezium lacks some character sets, and misreads parts of others, such as five bytes of
 * latin1.
 */
final class MySqlText {
    private static final Map<String, String> MISSING_SETS = Map.of("cp932", "windows-31j", "euckr", "x-windows-949");
    private static final BinlogCharsetRegistry DEBEZIUMS_SETS = new MariaDbCharsetRegistry();

    private MySqlText() {}

    /** Null leaves the column to Debezium. */
    static @Nullable ColumnConversion conversion(RelationalColumn column, Properties settings) {
        boolean isText = column.jdbcType() == Types.CHAR || column.jdbcType() == Types.VARCHAR;
        String characterSet =
                Objects.requireNonNullElse(column.charsetName(), "utf8mb4").toLowerCase(Locale.ROOT);
        Function<byte[], String> ownDecoder = isText ? ownDecoder(characterSet, settings) : null;
        if (!CompressedColumns.isOne(column)) {
            return ownDecoder == null ? null : decoding(ownDecoder);
        }
        if (!isText) {
            return new ColumnConversion(SchemaBuilder.bytes(), value -> CompressedColumns.uncompress((byte[]) value));
        }
        Function<byte[], String> decoder =
                ownDecoder == null ? javaDecoder(DEBEZIUMS_SETS.getJavaEncodingForCharSet(characterSet)) : ownDecoder;
        return decoding(decoder.compose(CompressedColumns::uncompress));
    }

    private static @Nullable Function<byte[], String> ownDecoder(String characterSet, Properties settings) {
        String characters = settings.getProperty(MySqlTypes.CHARACTERS + characterSet);
        if (characters != null) {
            return bytes -> decode(bytes, characters);
        }
        return MISSING_SETS.containsKey(characterSet) ? javaDecoder(MISSING_SETS.get(characterSet)) : null;
    }

    /** Debezium has no name for some spellings of utf8. */
    private static Function<byte[], String> javaDecoder(@Nullable String javaName) {
        Charset charset = javaName == null ? StandardCharsets.UTF_8 : Charset.forName(javaName);
        return bytes -> new String(bytes, charset);
    }

    static ColumnConversion decoding(Function<byte[], String> decoder) {
        return new ColumnConversion(
                SchemaBuilder.string(),
                value -> value instanceof byte[] logged ? decoder.apply(logged) : (String) value);
    }

    private static String decode(byte[] bytes, String characters) {
        char[] text = new char[bytes.length];
        for (int i = 0; i < text.length; i++) {
            text[i] = characters.charAt(Byte.toUnsignedInt(bytes[i]));
        }
        return new String(text);
    }
}
