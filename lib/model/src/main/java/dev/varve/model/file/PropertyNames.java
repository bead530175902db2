package dev.varve.model.file;

import dev.varve.model.DatabaseNames;
import java.util.Comparator;
import java.util.List;

/**
 * Resolves property names as users typed them, such as {@code unit_price}, to the declared ones, such as {@code Unit
 * Price}.
 *
 * @param names the names of an entity's properties, in model order
 */
record PropertyNames(List<String> names) {
    /**
     * The declared name that the typed one means. An unknown name is returned unchanged, and validation refuses it
     * later.
     */
    String exact(String typed) {
        return names.contains(typed)
                ? typed
                : DatabaseNames.matches(typed, names).stream().findFirst().orElse(typed);
    }

    /** Resolves the names and sorts them in model order, so that reordering such a list is no change of the model. */
    List<String> inOrder(List<String> typed) {
        return typed.stream()
                .map(this::exact)
                .distinct()
                .sorted(Comparator.comparingInt(names::indexOf))
                .toList();
    }
}
