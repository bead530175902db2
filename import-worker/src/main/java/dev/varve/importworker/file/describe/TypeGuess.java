package dev.varve.importworker.file.describe;

import dev.varve.files.column.ColumnReader;
import dev.varve.files.content.CellMarkers;
import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileRow;
import dev.varve.files.content.RoundedNumber;
import dev.varve.mapping.row.RowErrors;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Source;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.ValueType;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Finds the narrowest type that holds all of a column's cells and loses nothing of them. */
final class TypeGuess {
    /** The name of a column whose digits are no number, even where none has a leading zero yet. */
    private static final Pattern CODE_NAME = Pattern.compile(
            "(^|_)(zip(code)?|postal|post_?code|plz|(tele)?phone|tel|mobile|fax|iban|ean|upc|gtin|isbn|ssn|version)(_|\\d|$)");

    /** A leading zero or plus, groups as in a phone number, a trailing minus, brackets, or a code such as 12E3. */
    private static final Pattern CODE = Pattern.compile("0\\d.*|\\+.*|.* .*|.*-|\\(.*|\\d+[eE]\\d+|\\d{19,}");

    private final int index;
    private final String name;

    /** The types that no cell has ruled out, narrowest first. */
    private final Map<ValueType, ColumnReader> possible = new EnumMap<>(ValueType.class);

    private final FileColumns.Column column;
    private final CellMarkers markers;

    /** Null where the source's settings name the decimal mark. */
    private final @Nullable CommaListCheck lists;

    /** The first cell that a number would change, such as {@code 007}. */
    private @Nullable String code;

    private @Nullable String firstErrorCell;
    private @Nullable String firstRounded;
    private boolean hasMarkerOutsideText;
    private boolean filled;
    private boolean complete = true;

    TypeGuess(FileColumns columns, int index, Source.Files settings) {
        this.index = index;
        this.column = columns.get(index);
        this.name = column.name();
        this.markers = new CellMarkers(settings);
        this.lists = settings.decimal() == null ? new CommaListCheck(column.style()) : null;
        for (ValueType type : ValueType.values()) {
            if (type != ValueType.TEXT) {
                possible.put(type, new ColumnReader(columns, index, type, settings));
            }
        }
    }

    /** The name in lower case with underscores between its words: {@code customerId} gives {@code customer_id}. */
    static String words(String name) {
        return DatabaseNames.normalize(name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", "_"));
    }

    String name() {
        return name;
    }

    /**
     * Whether every row has a value that could be a key. A column of rounded ids still counts, so that it is
     * proposed as the key and the load then names the damage.
     */
    boolean complete() {
        return complete
                && firstErrorCell == null
                && (firstRounded == null || namedLikeKey())
                && (!hasMarkerOutsideText || type() == ValueType.TEXT);
    }

    /** What a spreadsheet has done to the column, and where. Rounding matters only where it could be a key. */
    Optional<String> damage() {
        return Optional.ofNullable(firstErrorCell == null && namedLikeKey() ? firstRounded : firstErrorCell);
    }

    private boolean namedLikeKey() {
        return KeySearch.namedLikeId(this) || namedLikeCode();
    }

    private boolean namedLikeCode() {
        return CODE_NAME.matcher(words(name)).find();
    }

    /** The first pass: finds the column's form under each type, and rules out types that no one form fits. */
    void learn(List<FileRow> all) {
        all.forEach(this::noteDamage);
        List<FileRow> rows = withoutErrorCells(all);
        possible.entrySet().removeIf(candidate -> {
            RowErrors errors = new RowErrors();
            var unused = candidate.getValue().read(rows, errors);
            // Other errors may come from a form that later rows rule out.
            return candidate.getKey() == ValueType.BOOLEAN
                    ? !errors.byRow().isEmpty()
                    : !candidate.getValue().inOneForm();
        });
        for (FileRow row : rows) {
            String cell = row.cell(index);
            boolean marker = cell != null && markers.isNullOutsideText(cell.strip());
            hasMarkerOutsideText |= marker;
            filled |= cell != null && !marker;
            complete &= cell != null && !cell.isBlank() && KeyText.fits(cell);
        }
    }

    private void noteDamage(FileRow row) {
        String error = row.error(index);
        if (error != null && firstErrorCell == null) {
            firstErrorCell = "In line " + row.line() + ", column " + name + " " + error + ".";
        }
        String rounded = firstRounded == null ? RoundedNumber.complaint(row, index, column, false) : null;
        if (rounded != null) {
            firstRounded = "In line " + row.line() + ", " + rounded + ".";
        }
    }

    /** An error cell is a bad value of any type, so it says nothing of the column's. */
    private List<FileRow> withoutErrorCells(List<FileRow> rows) {
        return firstErrorCell == null
                ? rows
                : rows.stream().filter(row -> row.error(index) == null).toList();
    }

    static void settle(List<TypeGuess> columns) {
        ColumnReader.settle(columns.stream()
                .flatMap(column -> column.possible.values().stream())
                .toList());
    }

    /** The second pass, once the forms are settled: rules out each type that can't hold some cell. */
    void check(List<FileRow> all) {
        List<FileRow> rows = withoutErrorCells(all);
        possible.values().removeIf(reader -> {
            RowErrors errors = new RowErrors();
            var unused = reader.read(rows, errors);
            return !errors.byRow().isEmpty();
        });
        for (FileRow row : rows) {
            String cell = StringUtils.strip(row.cell(index));
            if (cell != null && !possible.isEmpty() && !markers.isNullOutsideText(cell)) {
                checkSpelling(cell);
            }
        }
    }

    /** Rules out types that hold the cell's value, but that its spelling speaks against. */
    private void checkSpelling(String cell) {
        if (lists != null && possible.containsKey(ValueType.DECIMAL)) {
            lists.add(cell);
        }
        if (possible.containsKey(ValueType.DECIMAL) && !isPlainInteger(cell)) {
            code = code == null && CODE.matcher(cell).matches() ? cell : code;
            if (hasCents(cell)) {
                possible.remove(ValueType.INTEGER);
            }
        }
        if (cell.length() == 1) {
            possible.remove(ValueType.BOOLEAN); // F may be a grade, and N a direction
        }
        if (cell.indexOf(':') >= 0) {
            possible.remove(ValueType.DATE);
        }
    }

    ValueType type() {
        return note().isPresent() ? ValueType.TEXT : narrowest();
    }

    /** Why the column is text although it may look like more. */
    Optional<String> note() {
        ValueType type = narrowest();
        ColumnReader reader = possible.get(type);
        if (reader == null) {
            return Optional.empty();
        }
        if (type.isNumber()) {
            if (code != null) {
                return Optional.of(name + " stays text, since a number would change " + BadValue.quote(code) + ".");
            }
            if (namedLikeCode()) {
                return Optional.of(name + " stays text, since its name says that its digits are a code.");
            }
            Optional<String> list =
                    lists == null || reader.ambiguity().isPresent() ? Optional.empty() : lists.possibleList();
            if (list.isPresent()) {
                return Optional.of(name + " stays text, since " + BadValue.quote(list.get())
                        + " may be a list. If it is a number, make the property " + type.word() + ".");
            }
        }
        return reader.ambiguity().map(why -> name + " stays text; " + why + " Then it can be " + type.word() + ".");
    }

    /** The column as its type's canonical text. */
    @Nullable
    String[] values(List<FileRow> rows) {
        ColumnReader reader = possible.get(type());
        return reader == null
                ? rows.stream().map(row -> row.cell(index)).toArray(String[]::new)
                : reader.read(rows, new RowErrors());
    }

    private ValueType narrowest() {
        return filled ? possible.keySet().stream().findFirst().orElse(ValueType.TEXT) : ValueType.TEXT;
    }

    private static boolean isPlainInteger(String cell) {
        return StringUtils.isNumeric(cell) && cell.length() < 19 && cell.charAt(0) != '0';
    }

    /**
     * Whether the cell has two decimals. Prices such as 5.00 are then decimals even if all are whole. Three digits
     * could be thousands.
     */
    private static boolean hasCents(String cell) {
        int mark = Math.max(cell.lastIndexOf('.'), cell.lastIndexOf(','));
        return mark >= 0 && cell.length() - mark - 1 == 2;
    }
}
