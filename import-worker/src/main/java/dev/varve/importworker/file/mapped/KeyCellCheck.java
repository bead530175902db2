package dev.varve.importworker.file.mapped;

import dev.varve.importworker.file.content.FileColumns;
import dev.varve.importworker.file.content.FileRow;
import dev.varve.importworker.file.content.RoundedNumber;
import dev.varve.importworker.file.layout.KeyColumn;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.row.SourceInput;
import dev.varve.model.Entity;
import dev.varve.model.Mapping;
import dev.varve.model.Property;
import dev.varve.model.value.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the cells that make a row's key, or its parents' keys, for what a spreadsheet has done to them. */
public final class KeyCellCheck {
    private final FileColumns columns;
    private final List<CheckedColumn> checked = new ArrayList<>();
    private @Nullable Long firstUnreadableKey;
    private boolean anyNullMarker;

    /**
     * A column of the file.
     *
     * @param own whether it is part of the row's own key, and not only of a parent's
     */
    private record CheckedColumn(int index, boolean own, boolean asText) {}

    public KeyCellCheck(Entity entity, Mapper mapper, FileColumns columns) {
        this.columns = columns;
        for (Mapping.Column column : mapper.columns()) {
            List<Property> filled = filledBy(column, entity, mapper);
            boolean own = mapper.keyColumns().contains(column);
            boolean ofParent = entity.relationships().stream()
                    .flatMap(relationship -> relationship.via().stream())
                    .anyMatch(name -> filled.stream().map(Property::name).anyMatch(name::equals));
            if (own || ofParent) {
                boolean asText = filled.stream().allMatch(property -> property.type() == ValueType.TEXT);
                checked.add(new CheckedColumn(columns.index(column.names()), own, asText));
            }
        }
    }

    /** The columns from which the mapper makes the key. */
    public static List<KeyColumn> keyColumns(Mapper mapper) {
        return mapper.keyInputs().stream()
                .map(input -> new KeyColumn(input.underAnyName().names(), input.type()))
                .toList();
    }

    /** Makes a bad row of each that has a rounded key. If that is its own key, the row is left without one. */
    public void check(List<FileRow> rows, MappedRows mapped) {
        for (CheckedColumn key : checked) {
            FileColumns.Column column = columns.get(key.index());
            for (int index = 0; index < rows.size(); index++) {
                FileRow row = rows.get(index);
                String rounded = RoundedNumber.inKey(row, key.index(), column, key.asText());
                if (rounded != null) {
                    mapped.errors().add(index, rounded);
                }
                boolean joinFailed =
                        row.defect() != null && !row.partners().isEmpty() && row.written(key.index()) == null;
                if (key.own() && (rounded != null || row.error(key.index()) != null || joinFailed)) {
                    mapped.keys()[index] = null;
                    firstUnreadableKey =
                            firstUnreadableKey == null ? row.line() : Math.min(firstUnreadableKey, row.line());
                } else if (key.own() && key.asText() && row.cell(key.index()) == null) {
                    anyNullMarker |= row.written(key.index()) != null;
                }
            }
        }
    }

    /**
     * The first line whose key was rounded, is an error cell, or was to come from a join that such a cell has spoilt.
     * Any key that the file lacks may be that row's.
     */
    public Optional<Long> firstUnreadableKey() {
        return Optional.ofNullable(firstUnreadableKey);
    }

    /** Whether a null marker stood in a key of text. */
    public boolean anyNullMarker() {
        return anyNullMarker;
    }

    /** Whether a key of text was read without the spaces that align its file. */
    public boolean readsAlignedText() {
        return checked.stream()
                .anyMatch(key ->
                        key.own() && key.asText() && columns.get(key.index()).format() == FileColumns.Format.ALIGNED);
    }

    /** The properties that take the column as it is. */
    private static List<Property> filledBy(Mapping.Column column, Entity entity, Mapper mapper) {
        List<Property> properties = entity.properties();
        return properties.stream()
                .map(Property::type)
                .distinct()
                .flatMap(type -> IntStream.of(mapper.slotOf(new SourceInput(column, type)))
                        .filter(slot -> slot >= 0 && slot < properties.size())
                        .mapToObj(properties::get)
                        .filter(property -> property.type() == type))
                .toList();
    }
}
