package dev.varve.model.value;

/**
 * How events encode a column, where that decides what its text means in another type. The bit string {@code 101} is the
 * number 5, and the text {@code 101} is not. The constants' names are stored.
 */
public enum EventEncoding {
    /** Its text means what it says. */
    TEXT,
    /** A string without a schema, which may be the base64 of a decimal. */
    STRING,
    /** A whole number without a schema. As a date, it counts days. */
    WHOLE,
    /** Its text is ones and zeros. */
    BITS,
    /** Its text is base64. */
    BYTES,
    /** Its text is an ISO duration, and its number counts microseconds. */
    DURATION,
    /** The source could not tell. */
    UNKNOWN
}
