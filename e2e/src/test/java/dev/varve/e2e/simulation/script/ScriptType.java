package dev.varve.e2e.simulation.script;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The types of properties, with few values each, so that values often repeat. */
public enum ScriptType {
    TEXT,
    INTEGER,
    DECIMAL,
    BOOLEAN,
    DATE,
    TIMESTAMP;

    private static final DateTimeFormatter MICROSECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    List<Object> samples() {
        return switch (this) {
            case TEXT -> List.of("a", "c", "a_b", "b_c", "_NULL_", "Zürich", "7", "007");
            case INTEGER -> List.of(0L, 7L, -12L);
            case DECIMAL ->
                List.of(new BigDecimal("1.5"), new BigDecimal("1.50"), new BigDecimal("7.0"), new BigDecimal("100"));
            case BOOLEAN -> List.of(true, false);
            case DATE -> List.of(Days.date(2), Days.date(9), Days.date(20));
            case TIMESTAMP ->
                List.of(Days.start(2), Days.start(9), Days.start(9).plusNanos(500_000_000));
        };
    }

    List<ScriptType> wider() {
        return switch (this) {
            case TEXT -> List.of();
            case INTEGER -> List.of(DECIMAL, TEXT);
            case DATE -> List.of(TIMESTAMP, TEXT);
            case DECIMAL, BOOLEAN, TIMESTAMP -> List.of(TEXT);
        };
    }

    List<ScriptType> narrower() {
        return switch (this) {
            case TEXT -> List.of(INTEGER, DECIMAL);
            case DECIMAL -> List.of(INTEGER);
            case TIMESTAMP -> List.of(DATE);
            case INTEGER, BOOLEAN, DATE -> List.of();
        };
    }

    /** What a stored value becomes when its property is narrowed to this type; null if it doesn't fit. */
    @Nullable
    Object narrow(Object value) {
        if (value instanceof LocalDateTime time) {
            return time.equals(time.toLocalDate().atStartOfDay()) ? time.toLocalDate() : null;
        }
        if (!value.toString().matches("-?[0-9]+(\\.[0-9]+)?")) {
            return null;
        }
        BigDecimal number = new BigDecimal(value.toString());
        if (this == DECIMAL) {
            return number;
        }
        return number.stripTrailingZeros().scale() > 0 ? null : number.longValueExact();
    }

    /** What a stored value becomes when its property is widened to this type. */
    public Object widen(Object value) {
        if (this == TIMESTAMP && value instanceof LocalDate date) {
            return date.atStartOfDay();
        }
        if (this == TEXT && value instanceof LocalDateTime) {
            return spell(value).replace('T', ' ');
        }
        if (this == TEXT) {
            return value instanceof BigDecimal ? text(value) : spell(value);
        }
        return value;
    }

    /** The value as Varve prints it, and as a join compares it. */
    public static @Nullable String canonical(@Nullable Object value) {
        return value == null ? null : (String) TEXT.widen(value);
    }

    /** The value as a source writes it in a file or an event. */
    public static String spell(Object value) {
        return value instanceof LocalDateTime time
                ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
                : value.toString();
    }

    /** The value as a row hash spells it. Two values of one type are equal if these texts are. */
    public static String text(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        }
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toPlainString();
        }
        return value instanceof LocalDateTime time ? MICROSECONDS.format(time) : value.toString();
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
