package dev.varve.importworker.capture.source;

import dev.varve.protocol.message.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a database says about a table that the model names.
 *
 * @param problem why it can't be captured, and the remedy
 * @param fingerprint changes when the table's rows may have changed without events: it was dropped and created again,
 *     or its columns or partitions changed
 * @param unloggedColumns the columns whose changes the log lacks
 * @param columns all of its columns; empty if it has a problem
 */
public record SourceTable(
        String name,
        @Nullable String problem,
        List<String> warnings,
        String fingerprint,
        List<String> unloggedColumns,
        List<String> columns) {

    public static SourceTable refused(String name, String problem) {
        return new SourceTable(name, problem, List.of(), "", List.of(), List.of());
    }

    public Query.Shape shape(List<Query.Shape.Column> typed) {
        return new Query.Shape(
                typed.stream()
                        .filter(column -> !unloggedColumns.contains(column.name()))
                        .toList(),
                problem == null ? warnings : List.of(problem));
    }
}
