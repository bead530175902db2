package dev.varve.e2e.simulation.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.varve.fold.schema.Column;
import dev.varve.fold.schema.TableSchema;
import dev.varve.fold.version.TableRow;
import dev.varve.model.value.Times;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts between the fold's rows and a table's cells, which are canonical texts by the id of their column. */
final class RowCells {
    private RowCells() {}

    static Map<String, @Nullable String> of(TableRow row, List<Column> columns) {
        Map<String, @Nullable String> cells = new LinkedHashMap<>();
        for (Column column : columns) {
            cells.put(
                    column.id(),
                    switch (column.role()) {
                        case SURROGATE_KEY -> Long.toString(row.surrogateKey());
                        case PROPERTY -> row.values()[column.index()];
                        case SOURCE_SYSTEM -> row.values()[row.values().length - 1];
                        case REFERENCE -> Long.toString(row.references()[column.index()]);
                        case VALID_FROM -> Times.text(row.from());
                        case VALID_TO -> Times.text(row.to());
                        case EFFECTIVE -> Times.text(row.effective());
                        case DELETED -> Boolean.toString(row.deleted());
                        case SCD1_HASH -> hex(row.scd1Hash());
                        case SCD2_HASH -> hex(row.scd2Hash());
                        case LOADED_AT, UPDATED_AT -> null;
                    });
        }
        return cells;
    }

    static TableRow toRow(Map<String, @Nullable String> cells, TableSchema schema) {
        List<Column> columns = schema.columns();
        assertThat(cells.keySet()).isEqualTo(Set.copyOf(Lists.transform(columns, Column::id)));
        Function<Column.Role, Stream<@Nullable String>> withRole =
                role -> columns.stream().filter(column -> column.role() == role).map(column -> cells.get(column.id()));
        return new TableRow(
                withRole.apply(Column.Role.SURROGATE_KEY)
                        .mapToLong(Long::parseLong)
                        .findFirst()
                        .orElseThrow(),
                micros(cells.get(Column.VALID_FROM), Times.BEGIN),
                micros(cells.get(Column.VALID_TO), Times.END),
                Times.micros(cells.get(Column.EFFECTIVE)),
                Boolean.parseBoolean(cells.get(Column.DELETED)),
                Stream.of(Column.Role.PROPERTY, Column.Role.SOURCE_SYSTEM)
                        .flatMap(withRole)
                        .toArray(String[]::new),
                withRole.apply(Column.Role.REFERENCE).mapToLong(Long::parseLong).toArray(),
                bytes(cells.get(Column.SCD1_HASH)),
                bytes(cells.get(Column.SCD2_HASH)),
                null);
    }

    private static long micros(@Nullable String time, long otherwise) {
        return time == null ? otherwise : Times.micros(time);
    }

    private static @Nullable String hex(byte @Nullable [] bytes) {
        return bytes == null ? null : HexFormat.of().formatHex(bytes);
    }

    private static byte @Nullable [] bytes(@Nullable String hex) {
        return hex == null ? null : HexFormat.of().parseHex(hex);
    }
}
