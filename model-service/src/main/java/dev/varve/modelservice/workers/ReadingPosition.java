package dev.varve.modelservice.workers;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far an import that reads entities has come, as its import worker last wrote.
 *
 * @param modelVersion the latest version of the model that the worker has taken the import from
 * @param heldUp see {@link #HELD_UP}
 * @param staged by the id of each input, the last change whose effects are staged. It is empty while the import has yet
 *     to read its inputs whole, as after a change of its definition, or to follow an erasure.
 */
public record ReadingPosition(int modelVersion, boolean heldUp, Map<Integer, Long> staged) {
    public static final String HELD_UP = "waiting until the stopped stream of an input has loaded an erasure";

    /** How many changes it lacks of those, which are given by entity. Null while it has no position. */
    public @Nullable Long behind(Map<Integer, Long> changes) {
        if (staged.isEmpty()) {
            return null;
        }
        return staged.entrySet().stream()
                .mapToLong(input -> Math.max(0, changes.getOrDefault(input.getKey(), 0L) - input.getValue()))
                .sum();
    }
}
