package dev.varve.files.layout;

import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileRow;
import dev.varve.model.DatabaseNames;
import dev.varve.model.value.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Those of the {@link KeyColumn key columns} that a table has. */
final class TableKey {
    private final Map<Integer, ValueType> typesByColumn = new HashMap<>();

    TableKey(List<KeyColumn> keys, FileColumns columns) {
        for (KeyColumn key : keys) {
            key.names().stream()
                    .flatMap(name -> DatabaseNames.matches(name, columns.names()).stream())
                    .findFirst()
                    .ifPresent(name -> typesByColumn.put(columns.names().indexOf(name), key.type()));
        }
    }

    /** False for {@code varve init}, which has no model, and where the key comes from a joined file. */
    boolean isKnown() {
        return !typesByColumn.isEmpty();
    }

    boolean includes(int column) {
        return typesByColumn.containsKey(column);
    }

    /** Whether any of the row's cells could be a part of its key. Words can't where the key is a number. */
    boolean mayBeIn(FileRow row) {
        return typesByColumn.entrySet().stream().anyMatch(key -> {
            boolean number = key.getValue().isNumber();
            return row.filled(key.getKey()) && !(number && FooterNotes.hasLetters(row.label(key.getKey())));
        });
    }
}
