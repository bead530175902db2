package dev.varve.e2e.simulation.oracle;

import dev.varve.e2e.simulation.script.ScriptProperty;
import dev.varve.e2e.simulation.script.ScriptType;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a key at one time.
 *
 * @param values by column, the latest of each value that has been stated so far, in the type that it was stated in
 */
record KeyState(Map<String, @Nullable Object> values, boolean deleted) {
    /** In the property's present type. */
    @Nullable
    Object value(ScriptProperty property) {
        Object stated = values.get(property.column());
        return stated == null ? null : property.current(stated);
    }

    boolean agreesWith(KeyState other, ScriptProperty property) {
        return Objects.equals(text(value(property)), text(other.value(property)));
    }

    static @Nullable String text(@Nullable Object value) {
        return value == null ? null : ScriptType.text(value);
    }
}
