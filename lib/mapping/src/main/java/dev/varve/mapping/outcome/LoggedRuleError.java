package dev.varve.mapping.outcome;

/**
 * A rule error as staging keeps it.
 *
 * @param time the row's time in microseconds; it is not stored, but tells whether an erasure covers the row
 * @param position where a user finds the row: a file and line, or a topic, partition and offset
 */
public record LoggedRuleError(String key, long time, String position, RuleError error) {}
