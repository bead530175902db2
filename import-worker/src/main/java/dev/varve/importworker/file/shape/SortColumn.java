package dev.varve.importworker.file.shape;

import dev.varve.files.column.ColumnReader;
import dev.varve.files.column.ColumnReaders;
import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileRow;
import dev.varve.importworker.file.shape.RepeatedKeyStore.Order;
import dev.varve.mapping.row.RowErrors;
import dev.varve.model.Import;
import dev.varve.model.value.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of {@code deduplicate}'s {@code order_by}. It has no declared type, so each cell is read as a number,
 * a time and a text until the whole column shows which of those it mostly holds. In a column of numbers, one
 * stray word thus sorts last, and doesn't make 9 come after 10.
 */
final class SortColumn {
    private static final List<ValueType> TYPES = List.of(ValueType.DECIMAL, ValueType.TIMESTAMP, ValueType.TEXT);
    private static final int TEXT = TYPES.indexOf(ValueType.TEXT);

    /** How many of a row's extras it takes. */
    static final int EXTRAS = TYPES.size();

    private final boolean descending;
    private final List<ColumnReader> readers;
    private final long[] fitting = new long[EXTRAS];

    SortColumn(Import.SortKey key, FileColumns columns, ColumnReaders factory) {
        this.descending = key.descending();
        this.readers = TYPES.stream()
                .map(type -> factory.newReader(columns, List.of(key.column()), type))
                .toList();
    }

    /** The batch's extras, a column each. Only a cell that is not even text, such as an error cell, is an error. */
    List<@Nullable String[]> read(List<FileRow> rows, RowErrors errors) {
        List<@Nullable String[]> extras = new ArrayList<>();
        for (int type = 0; type < EXTRAS; type++) {
            ColumnReader reader = readers.get(type);
            @Nullable String[] values = reader.read(rows, type == TEXT ? errors : new RowErrors());
            fitting[type] += Arrays.stream(values)
                    .filter(value -> value != null && !reader.isNullOutsideText(value))
                    .count();
            extras.add(values);
        }
        return extras;
    }

    /**
     * The reader of the type that the column sorts by. A reader that contradicts the remembered form comes first:
     * its cells fit no type, and must fail the job instead of sorting as text.
     */
    ColumnReader reader() {
        return readers.stream()
                .filter(reader -> reader.contradiction().isPresent())
                .findFirst()
                .orElse(readers.get(type()));
    }

    Order order(int firstExtra) {
        return new Order(firstExtra + type(), TYPES.get(type()), descending);
    }

    /** The index of the first type that over half of the cells fit. */
    private int type() {
        int type = 0;
        while (type < TEXT && 2 * fitting[type] <= fitting[TEXT]) {
            type++;
        }
        return type;
    }
}
