package dev.varve.model;

/** A quality rule: an expression over the properties that is true for a good row. */
public record Rule(String name, String check, Action action) {
    /** What happens to a row that fails the check: it is loaded with a warning, it is rejected, or it stops its job. */
    public enum Action {
        WARN,
        REJECT,
        FAIL
    }
}
