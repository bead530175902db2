package dev.varve.e2e.simulation.script;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code where} of an entity's files and events. It reads the source column {@link #COLUMN}, which is no property. */
public enum ScriptFilter {
    NONE,
    /** Null passes. */
    NOT_CLOSED,
    /** Null fails. */
    OPEN;

    public static final String COLUMN = "status";

    public boolean passes(Map<String, @Nullable Object> row) {
        Object status = row.get(COLUMN);
        return switch (this) {
            case NONE -> true;
            case NOT_CLOSED -> !"closed".equals(status);
            case OPEN -> "open".equals(status);
        };
    }

    Optional<String> where() {
        return switch (this) {
            case NONE -> Optional.empty();
            case NOT_CLOSED -> Optional.of("`status` != 'closed'");
            case OPEN -> Optional.of("`status` == 'open'");
        };
    }
}
