package dev.varve.importworker.staging;

/**
 * A file's rows that are left out or break a rule. They wait in a temporary table, since there may be millions.
 *
 * @param query gives these columns for each row: {@code id}, a text that tells it from the others; {@code line};
 *     {@code key}; {@code micros}, its time; {@code reason} and {@code data}, of which the first is null unless it is
 *     left out; {@code error_count}, {@code description} and {@code "values"}, of which the first is null unless it has a
 *     rule error
 */
public record FaultyFileRows(int importId, String file, String query) {}
