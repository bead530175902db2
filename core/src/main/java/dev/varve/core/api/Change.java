package dev.varve.core.api;

/**
 * One line of a plan.
 *
 * @param subject what changes, such as {@code property customer.city}
 * @param effect what that does to stored history
 * @param needsForce whether it can lose data or surrogate keys
 */
public record Change(Sign sign, String subject, String description, String effect, boolean needsForce) {
    public enum Sign {
        ADD,
        CHANGE,
        REMOVE
    }
}
