package dev.varve.importworker.capture.source;

import dev.varve.events.EventRow;
import dev.varve.events.cell.Cell;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.EventEncoding;
import dev.varve.model.value.ValueType;
import io.debezium.time.ZonedTimestamp;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Turns a query's rows into those that a capture's events would hold, for a preview: starting Debezium for each would
 * take too long. Most values are as the server prints them.
 */
final class QueriedCells {
    /** The types that only Debezium's converters spell as a capture does. */
    private static final Pattern APPROXIMATED = Pattern.compile(
            "(?i)interval|money|(var)?bit|hstore|timetz|year|inet[46]|geom.*|(multi)?(point|linestring|polygon)");

    /** MySQL's dates with a zero for the year, the month or the day, which a capture makes null. */
    private static final Pattern ZERO_DATE = Pattern.compile("(0000-..-..|....-00-..|....-..-00).*");

    private static final Pattern BIT_STRING = Pattern.compile("(?i)(var)?bit");
    private static final Pattern ZERO_FILL = Pattern.compile("^0+(?=\\d)");

    private record Column(String name, int type, String typeName, int precision, int scale) {
        /** A single bit is a boolean, and MySQL's driver may call a {@code TINYINT(1)} one. */
        EventEncoding encoding() {
            if (BIT_STRING.matcher(typeName).matches()) {
                return precision == 1 ? EventEncoding.TEXT : EventEncoding.BITS;
            }
            return isBinary(type) ? EventEncoding.BYTES : EventEncoding.TEXT;
        }
    }

    private final List<Column> columns = new ArrayList<>();
    private final List<String> names;
    private final String instantType;

    QueriedCells(ResultSetMetaData described, String instantType) throws SQLException {
        for (int i = 1; i <= described.getColumnCount(); i++) {
            columns.add(new Column(
                    described.getColumnName(i),
                    described.getColumnType(i),
                    described.getColumnTypeName(i),
                    described.getPrecision(i),
                    described.getScale(i)));
        }
        this.names = columns.stream().map(Column::name).toList();
        this.instantType = instantType;
    }

    List<String> names() {
        return names;
    }

    List<String> approximated() {
        return columns.stream()
                .filter(column -> APPROXIMATED.matcher(column.typeName()).matches())
                .map(Column::name)
                .toList();
    }

    Map<String, EventEncoding> encodings() {
        return columns.stream().collect(Collectors.toMap(Column::name, Column::encoding));
    }

    EventRow row(ResultSet row) throws SQLException {
        List<Cell> cells = new ArrayList<>();
        for (Column column : columns) {
            int index = cells.size() + 1;
            if (isBinary(column.type())) {
                byte[] bytes = row.getBytes(index);
                cells.add(
                        bytes == null
                                ? Cell.NULL
                                : new Cell(Cell.Kind.BYTES, Base64.getEncoder().encodeToString(bytes)));
            } else {
                String printed = row.getString(index);
                cells.add(printed == null ? Cell.NULL : cell(column, printed));
            }
        }
        return EventRow.of(names, cells);
    }

    private static boolean isBinary(int type) {
        return type == Types.BINARY || type == Types.VARBINARY || type == Types.LONGVARBINARY || type == Types.BLOB;
    }

    private Cell cell(Column column, String printed) {
        return switch (column.typeName()) {
            case "bool" -> new Cell(Cell.Kind.BOOLEAN, Boolean.toString(printed.startsWith("t")));
            case "bpchar" -> new Cell(Cell.Kind.PADDED, printed);
            case "money" -> new Cell(Cell.Kind.TEXT, printed.replaceAll("[^-.\\d]", ""));
            default ->
                switch (column.type()) {
                    case Types.BOOLEAN, Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT ->
                        new Cell(Cell.Kind.NUMBER, withoutZeroFill(printed));
                    case Types.DECIMAL -> new Cell(Cell.Kind.TEXT, withoutZeroFill(printed));
                    case Types.REAL, Types.FLOAT, Types.DOUBLE -> Cell.floatingPoint(printed);
                    case Types.DATE, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> time(column, printed);
                    default -> new Cell(Cell.Kind.TEXT, printed);
                };
        };
    }

    private static String withoutZeroFill(String number) {
        return ZERO_FILL.matcher(number).replaceFirst("");
    }

    private Cell time(Column column, String printed) {
        if (ZERO_DATE.matcher(printed).matches()) {
            return Cell.NULL;
        }
        if (column.type() == Types.DATE) {
            return new Cell(Cell.Kind.TEXT, printed);
        }
        try {
            LocalDateTime time =
                    LocalDateTime.parse(ValueType.TIMESTAMP.canonical(printed).replace(' ', 'T'));
            return new Cell(
                    Cell.Kind.TEXT,
                    column.typeName().equals(instantType)
                            ? ZonedTimestamp.toIsoString(time.atZone(ZoneOffset.UTC), null, column.scale())
                            : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
        } catch (BadValue | DateTimeParseException e) {
            return new Cell(Cell.Kind.TEXT, printed); // such as infinity, which the mapping then judges
        }
    }
}
