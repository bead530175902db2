package dev.varve.importworker.staging;

/**
 * A file's rows that are left out or break a rule. There may be millions, so they wait in a temporary table.
 *
 * @param query gives, for each row: {@code id}, a unique text; {@code line}; {@code key}; {@code micros}, its time; for
 *     its reject, {@code reason} and {@code data}; for its rule error, {@code error_count}, {@code description} and
 *     {@code "values"}. A row without a reject has no {@code reason}, and one without a rule error has no {@code
 *     error_count}.
 */
public record FaultyFileRows(int importId, String file, String query) {}
