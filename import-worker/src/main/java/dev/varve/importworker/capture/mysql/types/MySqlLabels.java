package dev.varve.importworker.capture.mysql.types;

import dev.varve.importworker.capture.engine.ColumnConversion;
import io.debezium.spi.converter.RelationalColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.connect.data.SchemaBuilder;

/**
 * Converts ENUM and SET values. The log has only their numbers, and Debezium would leave the DDL's escapes in the
 * labels.
 */
final class MySqlLabels {
    private MySqlLabels() {}

    /** The number 0 stands for the empty text, which the server stores in place of an unknown label. */
    static ColumnConversion ofEnum(RelationalColumn column, Properties settings) {
        List<String> labels = labels(column, settings);
        return new ColumnConversion(SchemaBuilder.string(), value -> {
            if (value instanceof Integer number) {
                return number == 0 ? "" : labels.get(number - 1);
            }
            return (String) value;
        });
    }

    static ColumnConversion ofSet(RelationalColumn column, Properties settings) {
        List<String> labels = labels(column, settings);
        return new ColumnConversion(SchemaBuilder.string(), value -> {
            if (value instanceof Long bits) {
                return IntStream.range(0, Long.SIZE - Long.numberOfLeadingZeros(bits))
                        .filter(bit -> ((bits >>> bit) & 1) == 1)
                        .mapToObj(labels::get)
                        .collect(Collectors.joining(","));
            }
            return (String) value;
        });
    }

    /**
     * The column's labels. Printed DDL has a question mark for each emoji, so the real label from the settings wins if
     * it fits.
     */
    private static List<String> labels(RelationalColumn column, Properties settings) {
        List<String> labels = new ArrayList<>();
        for (String literal : DebeziumInternals.definition(column).enumValues()) {
            String declared = label(literal);
            String actual = settings.getProperty(
                    MySqlTypes.LABEL + column.dataCollection() + '.' + column.name() + '.' + labels.size(), declared);
            labels.add(actual.replaceAll("[^\\x00-\\uffff]", "?").equals(declared) ? actual : declared);
        }
        return labels;
    }

    /** The text of an SQL string literal, without the spaces at its end, which the server drops from a label. */
    private static String label(String literal) {
        char quote = literal.charAt(literal.length() - 1);
        StringBuilder label = new StringBuilder();
        for (int i = literal.indexOf(quote) + 1; i < literal.length() - 1; i++) {
            char character = literal.charAt(i);
            if (character == '\\') {
                label.append(escaped(literal.charAt(++i)));
            } else {
                label.append(character);
                i += character == quote ? 1 : 0;
            }
        }
        return StringUtils.stripEnd(label.toString(), " ");
    }

    private static String escaped(char character) {
        return switch (character) {
            case '0' -> "\0";
            case 'b' -> "\b";
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'Z' -> "\032";
            case '%', '_' -> "\\" + character;
            default -> String.valueOf(character);
        };
    }
}
