package dev.varve.expression.function;

import dev.varve.expression.kernel.Timestamp;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The type of an expression or of a part of it, as far as it is known before evaluation. */
public enum Type {
    TEXT("text"),
    /** An integer. It stays one when a null is filled, as in pandas' {@code Int64}. */
    INTEGER("an integer"),
    /** An integer or a decimal, which may differ from row to row. */
    NUMBER("a number"),
    TRUTH("a truth value"),
    TIMESTAMP("a timestamp"),
    DATE("a date"),
    DURATION("a duration"),
    OFFSET("a calendar offset"),
    LIST("a list"),
    /** Of one type in some rows and another in others, as after filling text with a number. */
    MIXED("values of mixed types"),
    NONE("None");

    private final String phrase;

    Type(String phrase) {
        this.phrase = phrase;
    }

    public static Type of(@Nullable Object constant) {
        if (constant instanceof Number) {
            return constant instanceof BigDecimal ? NUMBER : INTEGER;
        }
        if (constant instanceof Timestamp) {
            return TIMESTAMP;
        }
        if (constant instanceof Duration) {
            return DURATION;
        }
        return constant == null ? NONE : constant instanceof Boolean ? TRUTH : TEXT;
    }

    /** How a message names it. */
    public String phrase() {
        return phrase;
    }

    public boolean isNumber() {
        return this == INTEGER || this == NUMBER;
    }

    public boolean isTime() {
        return this == TIMESTAMP || this == DATE;
    }

    /** Whether it can be added to a time. */
    public boolean isSpan() {
        return this == DURATION || this == OFFSET;
    }

    public boolean mayBeText() {
        return this == TEXT || this == MIXED;
    }

    /** The type of a column that takes some rows from this type and some from the other. */
    Type or(Type other) {
        if (this == other || other == NONE) {
            return this;
        }
        return this == NONE ? other : isNumber() && other.isNumber() ? NUMBER : MIXED;
    }
}
