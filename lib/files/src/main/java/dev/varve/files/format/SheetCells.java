package dev.varve.files.format;

import dev.varve.files.content.CellMarkers;
import dev.varve.files.content.FileContent;
import dev.varve.files.content.FileRow;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/** Turns a sheet's cells into text. A workbook stores dates as numbers, which only their format tells apart. */
final class SheetCells {
    /** Excel's own precision. The digits past it are noise from binary fractions. */
    private static final MathContext PRECISION = new MathContext(15);

    private static final long MILLIS_A_DAY = 86_400_000;
    private static final double LAST_DAY = 2_958_466;

    /** Excel counts a 29 February 1900, which never was. */
    private static final int FIRST_OF_MARCH_1900 = 61;

    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general");
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    /** How a cell's number format shows its number. */
    private enum Display {
        NUMBER,
        ZERO_PADDED,
        DATE,
        TIME
    }

    private final FileContent content;
    private final CellMarkers markers;
    private final boolean from1904;
    private final boolean computed;
    private final Map<Integer, Display> formats = new HashMap<>();

    /**
     * A converter for one workbook.
     *
     * @param from1904 whether the workbook counts days from 1904, as old Macs do
     * @param computed whether its formulas' saved results can be trusted; if not, an empty result or 0 is a
     * placeholder
     */
    SheetCells(FileContent content, CellMarkers markers, boolean from1904, boolean computed) {
        this.markers = markers;
        this.content = content;
        this.from1904 = from1904;
        this.computed = computed;
    }

    FileRow row(Row stored) {
        @Nullable String[] cells = new String[stored.getCellCount()];
        BitSet typed = new BitSet();
        long length = 0;
        for (int column = 0; column < cells.length; column++) {
            Cell cell = stored.getCell(column);
            String text = cell == null ? null : text(cell);
            if (cell != null && text != null && !text.isEmpty()) {
                cells[column] = encoded(text, cell);
                typed.set(column, cell.getValue() instanceof BigDecimal);
                length += text.length();
                content.checkLengths(stored.getRowNum(), text.length(), length);
            }
        }
        return new FileRow(stored.getRowNum(), cells, typed, null, List.of());
    }

    /**
     * Encodes null markers and errors. The library gives a formula's error as plain text, so it is known by its
     * spelling.
     */
    private String encoded(String text, Cell cell) {
        if (cell.getType() == CellType.ERROR) {
            return markers.error(text);
        }
        return cell.getType() == CellType.FORMULA ? markers.unquoted(text) : markers.constant(text);
    }

    private @Nullable String text(Cell cell) {
        Object value = cell.getValue();
        String raw = cell.getRawValue();
        if (cell.getFormula() != null && (raw == null || (!computed && (raw.isEmpty() || raw.equals("0"))))) {
            return FileRow.UNCOMPUTED;
        }
        if (value instanceof BigDecimal number) {
            return number(number, cell);
        }
        if (value instanceof String text && text.contains("_x")) {
            return ESCAPE.matcher(text)
                    .replaceAll(
                            code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
        }
        return value == null ? null : value.toString();
    }

    private String number(BigDecimal number, Cell cell) {
        if (Math.abs(number.scale()) > Double.MAX_EXPONENT) {
            return number.toString();
        }
        Integer format = cell.getDataFormatId();
        Display display = format == null
                ? Display.NUMBER
                : formats.computeIfAbsent(format, id -> display(id, cell.getDataFormatString()));
        double days = number.doubleValue();
        if ((display == Display.DATE || display == Display.TIME) && days >= 0 && days < LAST_DAY) {
            long millis = Math.round(days * MILLIS_A_DAY);
            return display == Display.DATE && days >= 1 ? date(millis) : time(millis);
        }
        String plain = (number.scale() > 0 ? number.round(PRECISION) : number)
                .stripTrailingZeros()
                .toPlainString();
        return display == Display.ZERO_PADDED && StringUtils.isNumeric(plain)
                ? StringUtils.leftPad(plain, cell.getDataFormatString().length(), '0')
                : plain;
    }

    private String date(long millis) {
        LocalDateTime start = from1904
                ? LocalDateTime.of(1904, 1, 1, 0, 0)
                : LocalDateTime.of(1899, 12, millis < FIRST_OF_MARCH_1900 * MILLIS_A_DAY ? 31 : 30, 0, 0);
        LocalDateTime time = start.plus(millis, ChronoUnit.MILLIS);
        return time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate().toString()
                : time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }

    private static String time(long millis) {
        Duration time = Duration.ofMillis(millis);
        return String.format(Locale.ROOT, "%02d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
    }

    private static Display display(int id, @Nullable String format) {
        if (format == null) {
            boolean eastAsianDate = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
            return eastAsianDate ? Display.DATE : Display.NUMBER;
        }
        if (format.length() > 1 && StringUtils.containsOnly(format, '0')) {
            return Display.ZERO_PADDED;
        }
        String codes = LITERALS.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
        if (StringUtils.containsAny(codes, 'y', 'd')) {
            return Display.DATE;
        }
        if (StringUtils.containsAny(codes, 'h', 's')) {
            return Display.TIME;
        }
        return codes.contains("m") ? Display.DATE : Display.NUMBER;
    }
}
