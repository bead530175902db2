package dev.varve.importworker.file.mapped;

import dev.varve.files.content.CellStyle;
import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileRow;
import dev.varve.files.content.RoundedNumber;
import dev.varve.files.layout.KeyColumn;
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

/**
 * Checks the cells that make a row's key, or its parents' keys, for rounded numbers and error cells. It
 * remembers what it has met, since that decides whether {@code clear} is safe.
 */
public final class KeyCellCheck {
    private final FileColumns columns;
    private final List<CheckedColumn> checked = new ArrayList<>();
    private @Nullable Long firstUnreadableKey;
    private boolean anyNullMarker;

    /**
     * A column of the file that is checked.
     *
     * @param own whether it is part of the row's own key, and not only of a parent's
     * @param asText whether only text properties take it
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

    /** Gives each row with a rounded key an error. A row whose own key can't be trusted also loses its key. */
    public void check(List<FileRow> rows, MappedRows mapped) {
        for (CheckedColumn key : checked) {
            FileColumns.Column column = columns.get(key.index());
            for (int index = 0; index < rows.size(); index++) {
                FileRow row = rows.get(index);
                String rounded = RoundedNumber.complaint(row, key.index(), column, key.asText());
                if (rounded != null) {
                    mapped.errors().add(index, rounded, List.of(column.name()));
                }
                boolean joinFailed =
                        row.defect() != null && !row.partners().isEmpty() && row.written(key.index()) == null;
                boolean unreadable = key.own() && (rounded != null || row.error(key.index()) != null || joinFailed);
                if (unreadable) {
                    mapped.keys()[index] = null;
                }
                if (mapped.filtered().get(index) && row.defect() == null) {
                    // Whichever key it has, the import is not to hold it.
                    continue;
                }
                if (unreadable) {
                    firstUnreadableKey =
                            firstUnreadableKey == null ? row.line() : Math.min(firstUnreadableKey, row.line());
                } else if (key.own() && key.asText() && row.cell(key.index()) == null) {
                    anyNullMarker |= row.written(key.index()) != null;
                }
            }
        }
    }

    /**
     * The first line whose key is rounded, is an error cell, or should have come from a join that failed on such a
     * cell. That row may belong to any of the keys that the file seems to lack.
     */
    public Optional<Long> firstUnreadableKey() {
        return Optional.ofNullable(firstUnreadableKey);
    }

    /** Whether a text key held a null marker, such as {@code NULL}. */
    public boolean anyNullMarker() {
        return anyNullMarker;
    }

    /** Whether a text key comes from an aligned file, and so has lost its padding. */
    public boolean readsAlignedText() {
        return checked.stream()
                .anyMatch(key ->
                        key.own() && key.asText() && columns.get(key.index()).style() == CellStyle.PADDED);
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
