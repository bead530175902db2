package dev.varve.e2e.capture.audit;

import dev.varve.e2e.harness.Dice;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;

/**
 * A type of a source's column.
 *
 * @param propertyType the type of the property that reads such a column
 * @param asText the source's SQL that prints a value, {@code $}, as its property should hold it
 * @param literals gives random values in the source's SQL
 * @param loggedOnlyIfChanged whether the log leaves a value out of an update that doesn't change it
 */
record ColumnType(
        String sql, String propertyType, String asText, Function<Dice, String> literals, boolean loggedOnlyIfChanged) {
    static ColumnType of(String sql, String propertyType, String asText, String... literals) {
        return new ColumnType(sql, propertyType, asText, dice -> dice.oneOf(List.of(literals)), false);
    }

    /** Texts are compared by their digests, so that large ones don't swell the audit table. */
    String audited(String value) {
        String text = asText.replace("$", value);
        return propertyType.equals("text") ? "md5(" + text + ")" : text;
    }

    /** The same from a column of an entity's table. */
    String stored(String column) {
        return switch (propertyType) {
            case "text" -> "md5(" + column + ")";
            case "timestamp" -> "to_char(" + column + ", 'YYYY-MM-DD HH24:MI:SS.US')";
            default -> column + "::text";
        };
    }

    String canonical(String printed) {
        return printed != null && propertyType.equals("decimal")
                ? new BigDecimal(printed).stripTrailingZeros().toPlainString()
                : printed;
    }
}
