package dev.varve.importworker.file.column;

import dev.varve.importworker.file.column.ColumnFormTable.Lesson;
import dev.varve.importworker.file.content.FileColumns;
import dev.varve.importworker.file.content.FileRow;
import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.Mapping;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueType;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The readers of a table's columns, which outlast a pass over it since they learn each column's form. */
public final class ColumnReaders {
    private final Source.Files settings;
    private final FormMemory memory;
    private final Map<Reading, ColumnReader> readers = new LinkedHashMap<>();

    private record Reading(int column, ValueType type) {}

    public ColumnReaders(Source.Files settings, FormMemory memory) {
        this.settings = settings;
        this.memory = memory;
    }

    /** A reader of the column that the model calls by those names. The caller hands it to {@link #settle}. */
    public ColumnReader newReader(FileColumns columns, List<String> names, ValueType type) {
        int index = columns.index(names);
        return new ColumnReader(
                columns, index, type, settings, memory.recall(columns.get(index).name(), names));
    }

    /** The rows as the mapper reads them. */
    public SourceRows batch(FileColumns columns, List<FileRow> rows) {
        return new SourceRows() {
            @Override
            public int size() {
                return rows.size();
            }

            @Override
            public ZoneId zone() {
                return settings.zone();
            }

            @Override
            public @Nullable String[] read(Mapping.Column column, ValueType type, RowErrors errors) {
                int index = columns.index(column.names());
                Mapping.Unit unit = type == ValueType.TIMESTAMP ? column.unit() : null;
                @Nullable
                String[] values = readers.computeIfAbsent(
                                new Reading(index, unit == null ? type : ValueType.DECIMAL),
                                reading -> newReader(columns, column.names(), reading.type()))
                        .read(rows, errors);
                return unit == null
                        ? values
                        : times(values, unit, columns.get(index).name(), errors);
            }
        };
    }

    /**
     * Call it after a pass, with any other readers that count. Returns whether the pass read each column in its form;
     * if not, the next will.
     */
    public boolean settle(String file, List<ColumnReader> others) {
        List<ColumnReader> all = with(others);
        boolean right = ColumnReader.settle(all);
        for (ColumnReader reader : all) {
            reader.contradiction().or(reader::ambiguity).ifPresent(why -> {
                throw new Refusal(file + ", " + why);
            });
        }
        return right;
    }

    /** What that job teaches its import, once these readers and the others are settled. */
    public List<Lesson> lessons(List<ColumnReader> others, long job) {
        return with(others).stream()
                .flatMap(reader ->
                        reader.provenForm().stream().flatMap(form -> memory.lessons(reader.header(), form, job)))
                .distinct()
                .toList();
    }

    private List<ColumnReader> with(List<ColumnReader> others) {
        List<ColumnReader> all = new ArrayList<>(readers.values());
        all.addAll(others);
        return all;
    }

    private static @Nullable String[] times(
            @Nullable String[] counts, Mapping.Unit unit, String column, RowErrors errors) {
        @Nullable String[] times = new String[counts.length];
        for (int row = 0; row < counts.length; row++) {
            try {
                if (counts[row] != null) {
                    times[row] = ValueType.TIMESTAMP.canonical(Times.text(unit.toMicros(new BigDecimal(counts[row]))));
                }
            } catch (ArithmeticException | BadValue e) {
                errors.add(
                        row,
                        "column " + column + ": " + BadValue.quote(counts[row])
                                + " is outside the years 1 to 9999; is its `unit` right?");
            }
        }
        return times;
    }
}
