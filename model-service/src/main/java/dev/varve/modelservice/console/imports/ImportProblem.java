package dev.varve.modelservice.console.imports;

import org.jspecify.annotations.Nullable;

/**
 * Something that keeps the edited import from being saved.
 *
 * @param control where on the page it is
 * @param side the number of the input that it keeps from being read or joined
 * @param property the name of the property whose mapping it spoils
 * @param ofName whether it is only about what something is called, so that the preview can run all the same
 */
record ImportProblem(
        String control,
        String message,
        @Nullable Integer side,
        @Nullable String property,
        boolean ofName) {
    boolean ofFilter() {
        return control.equals(ImportControls.quoted(ImportControls.FILTER));
    }

    String sentence() {
        return control + ": " + message;
    }
}
