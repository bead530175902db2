package dev.varve.modelservice.console.imports;

import dev.varve.model.DatabaseNames;
import dev.varve.model.error.Refusal;
import java.util.ArrayList;
import java.util.List;

/** What the editor's button Auto-map does. */
final class AutoMapping {
    private AutoMapping() {}

    /** Maps each unmapped property to the column of its name: in the primary input if that has one, else in a join. */
    static ImportEditor of(ImportEditor editor) {
        if (editor.inputs().get(0).columns().isEmpty()) {
            throw new Refusal(
                    editor.readsEntities()
                            ? "Choose an entity first, so that its columns are known."
                            : "Preview the source first, so that its columns are known.");
        }
        return editor.withMappingRows(editor.mappingRows().stream()
                .map(row ->
                        row.kind() == MappingRow.Kind.UNMAPPED && row.property().expression() == null
                                ? mapped(editor, row)
                                : row)
                .toList());
    }

    /** The rows that a full join adds lack the earlier inputs' values, so that join's column fills in for them. */
    private static MappingRow mapped(ImportEditor editor, MappingRow row) {
        List<String> columns = new ArrayList<>();
        editor.namedInputs().forEach(input -> {
            List<String> matches = DatabaseNames.matches(row.property().name(), input.columns());
            if (matches.size() == 1 && (columns.isEmpty() || input.type() == ImportInput.JoinType.FULL)) {
                columns.add(input.qualified(matches.get(0)));
            }
        });
        if (columns.size() <= 1) {
            return columns.isEmpty() ? row : row.fromColumn(columns.get(0));
        }
        return row.byExpression(columns.stream()
                .map(column -> "`" + column + "`")
                .reduce((first, next) -> first + ".fillna(" + next + ")")
                .orElseThrow());
    }
}
