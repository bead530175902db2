package dev.varve.modelservice.console.imports;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Property;
import dev.varve.model.json.Json;
import dev.varve.modelservice.console.Form;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file, table, topic or entity that the import editor reads from: the primary one, or a joined one.
 *
 * @param alias empty for the primary one, as are {@code left} and {@code right}
 * @param upload the file that is previewed
 * @param columns those that the latest preview has shown, or an entity's properties
 */
public record ImportInput(
        String from,
        String alias,
        String left,
        String right,
        JoinType type,
        @Nullable Long upload,
        List<String> columns) {
    static final ImportInput BLANK = primary("");

    private static final String BETWEEN_COLUMNS = ", ";

    public enum JoinType {
        LEFT,
        INNER,
        FULL
    }

    static ImportInput primary(String from) {
        return new ImportInput(from, "", "", "", JoinType.LEFT, null, List.of());
    }

    static ImportInput of(Import.Join join) {
        return new ImportInput(
                join.from(),
                join.alias(),
                String.join(BETWEEN_COLUMNS, join.left()),
                String.join(BETWEEN_COLUMNS, join.right()),
                join.full() ? JoinType.FULL : join.inner() ? JoinType.INNER : JoinType.LEFT,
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
                form.flag("type." + index) ? form.choice("type." + index, JoinType.class) : JoinType.LEFT,
                form.flag("upload." + index) ? form.number("upload." + index) : null,
                columns == null ? List.of() : List.of(Json.read(columns, String[].class)));
    }

    ImportInput withUpload(@Nullable Long file) {
        return new ImportInput(from, alias, left, right, type, file, List.of());
    }

    ImportInput withColumns(List<String> previewed) {
        return new ImportInput(from, alias, left, right, type, upload, previewed);
    }

    ImportInput withAlias(String other) {
        return new ImportInput(from, other, left, right, type, upload, columns);
    }

    ImportInput withCondition(List<String> leftColumns, List<String> rightColumns) {
        return new ImportInput(
                from,
                alias,
                String.join(BETWEEN_COLUMNS, leftColumns),
                String.join(BETWEEN_COLUMNS, rightColumns),
                type,
                upload,
                columns);
    }

    /** As the entity that it names among these, whose properties are its columns. It names nothing if that is none. */
    ImportInput asOneOf(List<Entity> entities) {
        return entities.stream()
                .filter(entity -> entity.slug().equals(from))
                .findFirst()
                .map(entity -> withColumns(
                        entity.properties().stream().map(Property::name).toList()))
                .orElseGet(() -> new ImportInput("", alias, left, right, type, null, List.of()));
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
                from,
                alias,
                names(left, known, joinedColumns),
                names(right, known, columns),
                type == JoinType.INNER,
                type == JoinType.FULL);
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
