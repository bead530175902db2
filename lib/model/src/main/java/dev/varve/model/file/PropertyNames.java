package dev.varve.model.file;

import dev.varve.model.DatabaseNames;
import java.util.Comparator;
import java.util.List;

/** The names of an entity's properties, in model order. */
record PropertyNames(List<String> names) {
    /** The name of the property that is meant. Where there is none it stays as typed, for validation to refuse. */
    String exact(String typed) {
        return names.contains(typed)
                ? typed
                : DatabaseNames.matches(typed, names).stream().findFirst().orElse(typed);
    }

    /** The exact names in model order, for a list whose own order means nothing. */
    List<String> inOrder(List<String> typed) {
        return typed.stream()
                .map(this::exact)
                .distinct()
                .sorted(Comparator.comparingInt(names::indexOf))
                .toList();
    }
}
