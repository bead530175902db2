package dev.varve.modelservice.console.imports;

import dev.varve.model.Import;
import dev.varve.model.json.Json;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.console.ValueGrid;
import dev.varve.protocol.message.Query;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file, table or topic that the import editor reads from: the primary one, or a joined one. Its preview is kept in a
 * hidden field of the form.
 *
 * @param alias empty for the primary one, as are {@code left} and {@code right}
 */
public record ImportInput(
        String from, String alias, String left, String right, boolean inner, Query.@Nullable Sample sample) {
    static final ImportInput BLANK = new ImportInput("", "", "", "", false, null);
    private static final String BETWEEN_COLUMNS = ", ";

    static ImportInput primary(String from) {
        return new ImportInput(from, "", "", "", false, null);
    }

    static ImportInput of(Import.Join join) {
        return new ImportInput(
                join.from(),
                join.alias(),
                String.join(BETWEEN_COLUMNS, join.left()),
                String.join(BETWEEN_COLUMNS, join.right()),
                join.inner(),
                null);
    }

    static ImportInput read(Form form, int index) {
        String sample = form.optional("sample." + index);
        return new ImportInput(
                form.raw("from." + index).strip(),
                form.raw("alias." + index).strip(),
                form.raw("left." + index).strip(),
                form.raw("right." + index).strip(),
                form.flag("inner." + index),
                sample == null ? null : Json.read(sample, Query.Sample.class));
    }

    ImportInput with(Query.@Nullable Sample rows) {
        return new ImportInput(from, alias, left, right, inner, rows);
    }

    /** An untouched join stays as it is, since a column's name may itself hold a comma. */
    Import.Join join(List<Import.Join> saved) {
        return saved.stream()
                .filter(join -> of(join).equals(with(null)))
                .findFirst()
                .orElseGet(() -> new Import.Join(from, alias, names(left), names(right), inner));
    }

    public @Nullable ValueGrid grid() {
        return sample == null ? null : ValueGrid.of(sample);
    }

    public List<String> columns() {
        return sample == null ? List.of() : List.copyOf(sample.columns().keySet());
    }

    static List<String> names(String typed) {
        return Arrays.stream(typed.split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
    }
}
