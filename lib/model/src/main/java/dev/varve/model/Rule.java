package dev.varve.model;

/** A quality rule: an expression over the properties that is true for a good row. */
public record Rule(String name, String check, Action action) {
    public enum Action {
        WARN,
        REJECT,
        FAIL
    }
}
