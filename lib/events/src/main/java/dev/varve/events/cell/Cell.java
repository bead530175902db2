package dev.varve.events.cell;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.model.Mapping;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.EventEncoding;
import dev.varve.model.value.ValueText;
import dev.varve.model.value.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * One value of an event's row: its text, and what kind of value that text stands for, as far as the event tells.
 *
 * @param memberKinds null except for an array, struct or map that has a schema. It holds the kinds that the JSON doesn't
 *     show, such as that of a timestamp in UTC, by {@link dev.varve.model.NestedValue#path}.
 */
public record Cell(Kind kind, String text, @Nullable Map<String, Kind> memberKinds) {
    public static final Cell NULL = new Cell(Kind.NULL, "");
    static final Cell UNSTATED = new Cell(Kind.UNSTATED, "");

    /** The codes are stored, in the rows that joins keep and in events' digests, and must not change. */
    public enum Kind {
        /** The event holds a placeholder in place of the value; see {@link UnavailableValue}. */
        UNSTATED('?'),
        NULL('-'),
        /** Declared as text by its schema, or a date or time in its ISO form. */
        TEXT('t'),
        /** A {@code char(n)}. Its trailing spaces are no part of its value, but stay in a message key's identity. */
        PADDED('p'),
        /** The text of a timestamp that is in UTC by its schema, although it shows no offset. */
        UTC_TIME('u'),
        /** The text of a timestamp that has no zone by its schema, although it ends in Z. */
        LOCAL_TIME('l'),
        /** A string without a schema: text, or the base64 of bytes or of a decimal. */
        STRING('s'),
        /** Declared as a number by its schema, or a number with a fraction. */
        NUMBER('n'),
        /** A whole number without a schema, which may count days or any unit of time. */
        WHOLE('w'),
        BOOLEAN('b'),
        /** In base64. */
        BYTES('y'),
        /** As ones and zeros. */
        BITS('i'),
        /** In microseconds. */
        DURATION('d'),
        /** An array, a struct or a map. */
        JSON('j'),
        /** It does not fit its schema. That is an error only where an import reads its column. */
        MALFORMED('!'),
        /** A nested value whose parent can't have members. The text says so. It is never stored. */
        UNREACHABLE('x');

        private static final Kind[] BY_CODE = new Kind[Byte.MAX_VALUE];

        static {
            for (Kind kind : values()) {
                BY_CODE[kind.code] = kind;
            }
        }

        private final byte code;

        Kind(char code) {
            this.code = (byte) code;
        }

        /** The byte that stands for the kind in a stored row. */
        public byte code() {
            return code;
        }

        /** Whether a schema declares it as text, or as a date or time. */
        public boolean isText() {
            return this == TEXT || this == PADDED || this == UTC_TIME || this == LOCAL_TIME;
        }

        public static Kind of(byte code) {
            return BY_CODE[code];
        }
    }

    public Cell(Kind kind, String text) {
        this(kind, text, null);
    }

    public Cell withText(String other) {
        return new Cell(kind, other, memberKinds);
    }

    static Cell number(BigDecimal number) {
        return new Cell(Kind.NUMBER, EncodedDecimals.text(number));
    }

    /** From the shortest text of a float. NaN and the infinities become text, which a decimal property rejects. */
    public static Cell floatingPoint(String shortest) {
        return Character.isDigit(shortest.charAt(shortest.length() - 1))
                ? number(new BigDecimal(shortest).stripTrailingZeros())
                : new Cell(Kind.TEXT, shortest);
    }

    static Cell malformed(JsonNode node) {
        return new Cell(Kind.MALFORMED, node.isTextual() ? node.textValue() : node.toString());
    }

    public static String withoutPadding(String text) {
        return StringUtils.stripEnd(text, " ");
    }

    public boolean stated() {
        return kind != Kind.UNSTATED;
    }

    /** What its text means in another type than text; null if the cell holds no value. */
    public @Nullable EventEncoding encoding() {
        return switch (kind) {
            case UNSTATED, NULL, MALFORMED, UNREACHABLE -> null;
            case TEXT, PADDED, UTC_TIME, LOCAL_TIME, NUMBER, BOOLEAN, JSON -> EventEncoding.TEXT;
            case STRING -> EventEncoding.STRING;
            case WHOLE -> EventEncoding.WHOLE;
            case BYTES -> EventEncoding.BYTES;
            case BITS -> EventEncoding.BITS;
            case DURATION -> EventEncoding.DURATION;
        };
    }

    /** This cell, or a malformed one if its text has a lone surrogate, which UTF-8 would silently replace. */
    public Cell storable() {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                return new Cell(Kind.MALFORMED, ValueText.storable(text));
            }
        }
        return this;
    }

    /**
     * Converts the value to a property's type: its canonical text, null or {@link ValueText#UNSTATED}. The mapping's
     * {@code unit} and {@code scale} apply only where the event's schema doesn't say what the value is.
     *
     * @param zone where a timestamp without an offset, or a count without a schema, was written
     * @throws BadValue if the type can't hold the value, or the column doesn't say how to read it
     */
    public @Nullable String as(ValueType type, Mapping.Column column, ZoneId zone) {
        return switch (kind) {
            case UNSTATED -> ValueText.UNSTATED;
            case NULL -> null;
            case TEXT, LOCAL_TIME, STRING, BYTES -> stringAs(type, column, zone);
            case PADDED -> new Cell(Kind.TEXT, withoutPadding(text)).stringAs(type, column, zone);
            case UTC_TIME -> stringAs(type, column, ZoneOffset.UTC);
            case WHOLE -> numberAs(type, column.unit(), zone);
            case NUMBER -> numberAs(type, column.unit(), ZoneOffset.UTC);
            case BOOLEAN, JSON -> type.canonical(text);
            case BITS -> type.canonical(type.isNumber() ? bitsAsNumber() : text);
            case DURATION ->
                type.canonical(
                        type.isNumber()
                                ? text
                                : Duration.of(Long.parseLong(text), ChronoUnit.MICROS)
                                        .toString());
            case MALFORMED ->
                throw new BadValue(text, "is not what its schema declares, or is no valid text or number");
            case UNREACHABLE -> throw new Refusal(text);
        };
    }

    private String stringAs(ValueType type, Mapping.Column column, ZoneId zone) {
        Integer scale = column.scale();
        if (scale != null && !kind.isText()) {
            BigInteger unscaled = EncodedDecimals.unscaled(text);
            if (unscaled == null) {
                throw new BadValue(text, "is no decimal in base64; take `scale` out of the mapping");
            }
            return type.canonical(EncodedDecimals.text(new BigDecimal(unscaled, scale)));
        }
        if (kind == Kind.BYTES && type != ValueType.TEXT) {
            throw new BadValue(text, "is binary; a text property holds it as base64, and " + scaleHint(column));
        }
        if (column.unit() != null && EncodedDecimals.isPlain(text)) {
            return numberAs(type, column.unit(), ZoneOffset.UTC);
        }
        try {
            String iso = kind == Kind.LOCAL_TIME && text.endsWith("Z") ? text.substring(0, text.length() - 1) : text;
            return temporal(type) ? EpochCounts.canonical(iso, type, zone) : type.canonical(text);
        } catch (BadValue e) {
            if (kind == Kind.STRING && type.isNumber() && EncodedDecimals.unscaled(text) != null) {
                throw new BadValue(text, "is not a number; if the source sends base64, " + scaleHint(column));
            }
            throw e;
        }
    }

    private String bitsAsNumber() {
        if (text.length() > EncodedDecimals.MOST_BYTES * Byte.SIZE) {
            throw new BadValue(text, "has too many bits for a number; a text property would hold it");
        }
        return new BigInteger("0" + text, 2).toString();
    }

    private static String scaleHint(Mapping.Column column) {
        return "the mapping {column: " + column.names().get(0) + ", scale: N} reads it as a decimal with N places";
    }

    private String numberAs(ValueType type, Mapping.@Nullable Unit unit, ZoneId zone) {
        if (unit != null && (temporal(type) || type == ValueType.TEXT)) {
            String iso = EpochCounts.timestamp(new BigDecimal(text), unit);
            return temporal(type) ? EpochCounts.canonical(iso, type, zone) : iso;
        }
        if (!temporal(type)) {
            return type.canonical(text);
        }
        String date = kind == Kind.WHOLE && type == ValueType.DATE ? EpochCounts.dateIfAny(text) : null;
        if (date == null) {
            throw new BadValue(
                    text,
                    "is a number, and the event doesn't say what it counts;"
                            + " add `unit: s`, `ms`, `us` or `ns` to the column's mapping");
        }
        return EpochCounts.canonical(date, type, zone);
    }

    private static boolean temporal(ValueType type) {
        return type == ValueType.DATE || type == ValueType.TIMESTAMP;
    }
}
