package dev.varve.modelservice.console.imports;

import dev.varve.model.Import;
import dev.varve.model.json.Json;
import dev.varve.modelservice.console.Form;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file, table or topic that the import editor reads from: the primary one, or a joined one.
 *
 * @param alias empty for the primary one, as are {@code left} and {@code right}
 * @param upload the file that is previewed
 * @param columns those that the latest preview has shown
 */
public record ImportInput(
        String from,
        String alias,
        String left,
        String right,
        boolean inner,
        @Nullable Long upload,
        List<String> columns) {
    static final ImportInput BLANK = primary("");

    private static final String BETWEEN_COLUMNS = ", ";

    static ImportInput primary(String from) {
        return new ImportInput(from, "", "", "", false, null, List.of());
    }

    static ImportInput of(Import.Join join) {
        return new ImportInput(
                join.from(),
                join.alias(),
                String.join(BETWEEN_COLUMNS, join.left()),
                String.join(BETWEEN_COLUMNS, join.right()),
                join.inner(),
                null,
                List.of());
    }

    static ImportInput read(Form form, int index) {
        String columns = form.optional("columns." + index);
        return new ImportInput(
                form.raw("from." + index).strip(),
                form.raw("alias." + index).strip(),
                form.raw("left." + index).strip(),
                form.raw("right." + index).strip(),
                form.flag("inner." + index),
                form.flag("upload." + index) ? form.number("upload." + index) : null,
                columns == null ? List.of() : List.of(Json.read(columns, String[].class)));
    }

    ImportInput withUpload(@Nullable Long file) {
        return new ImportInput(from, alias, left, right, inner, file, List.of());
    }

    ImportInput withColumns(List<String> previewed) {
        return new ImportInput(from, alias, left, right, inner, upload, previewed);
    }

    /** The names by which a mapping reads its columns. */
    Stream<String> qualifiedColumns() {
        return columns.stream().map(this::qualified);
    }

    String qualified(String column) {
        return alias.isEmpty() ? column : alias + "." + column;
    }

    /**
     * The join that the fields describe. A column's name may itself hold a comma, so one that is saved or previewed stays
     * whole.
     */
    Import.Join join(List<Import.Join> saved, List<String> joinedColumns) {
        List<List<String>> known = saved.stream()
                .flatMap(join -> Stream.of(join.left(), join.right()))
                .toList();
        return new Import.Join(
                from, alias, names(left, known, joinedColumns), names(right, known, columns), inner, false);
    }

    private static List<String> names(String typed, List<List<String>> saved, List<String> previewed) {
        if (previewed.contains(typed)) {
            return List.of(typed);
        }
        return saved.stream()
                .filter(names -> String.join(BETWEEN_COLUMNS, names).equals(typed))
                .findFirst()
                .orElseGet(() -> Arrays.stream(typed.split(",", -1))
                        .map(String::strip)
                        .filter(name -> !name.isEmpty())
                        .toList());
    }
}
