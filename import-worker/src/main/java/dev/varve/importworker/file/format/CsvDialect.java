package dev.varve.importworker.file.format;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.varve.importworker.file.content.FileColumns;
import dev.varve.importworker.file.content.FileRow;
import dev.varve.importworker.file.layout.Header;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.BadValue;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * How a delimited file parts its cells.
 *
 * @param spaced whether a space follows each delimiter, as its header and first rows show
 * @param announced whether the first line names the delimiter, as Excel's {@code sep=;} does
 */
record CsvDialect(String delimiter, boolean spaced, boolean announced) {
    private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");
    private static final Pattern ANNOUNCEMENT = Pattern.compile("(?i)\"?sep=([^\"\r\n])\"?[\r\n]");

    /** The delimiter that is set, or announced, or else that makes the best table of the file's start. */
    static CsvDialect of(String start, @Nullable String setting, List<String> wanted) {
        if (setting != null && (setting.isEmpty() || StringUtils.containsAny(setting, '"', '\r', '\n'))) {
            throw new Refusal("The source's `delimiter` can't be " + BadValue.quote(setting) + ".");
        }
        Matcher announcement = ANNOUNCEMENT.matcher(start);
        boolean announced = announcement.lookingAt();
        List<String> candidates =
                setting != null ? List.of(setting) : announced ? List.of(announcement.group(1)) : DELIMITERS;
        String rows = announced ? start.substring(announcement.end()) : start;
        return candidates.stream()
                .flatMap(delimiter -> Trial.of(delimiter, rows, wanted).stream())
                .max(Comparator.comparingInt((Trial trial) -> trial.header().matches())
                        .thenComparingInt(Trial::evenRows)
                        .thenComparingInt(trial -> trial.header().row().span()))
                .map(best -> new CsvDialect(best.delimiter(), best.spaced(), announced))
                .orElse(new CsvDialect(candidates.get(0), false, announced));
    }

    FileColumns.Format format() {
        return switch (delimiter) {
            case "," -> FileColumns.Format.COMMA_SEPARATED;
            case ";" -> FileColumns.Format.SEMICOLON_SEPARATED;
            default -> FileColumns.Format.OTHER_DELIMITER;
        };
    }

    CsvReader.CsvReaderBuilder reader() {
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .trimWhitespacesAroundQuotes(spaced)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE);
    }

    private record Trial(String delimiter, Header header) {

        static Optional<Trial> of(String delimiter, String start, List<String> wanted) {
            Iterator<CsvRecord> records = new CsvDialect(delimiter, false, false)
                    .reader()
                    .allowUnclosedQuote(true)
                    .build(CsvRecordHandler.of(handler -> handler.maxFields(start.length() + 1)), start)
                    .iterator();
            List<FileRow> top = Header.top(Iterators.filter(untilMalformed(records), row -> row.span() > 0));
            return top.isEmpty() ? Optional.empty() : Optional.of(new Trial(delimiter, Header.find(top, wanted)));
        }

        /** The header and the rows that are as wide, unless the delimiter parts nothing. */
        int evenRows() {
            int width = header.row().cells().length;
            return width == 1
                    ? 0
                    : (int) rows().filter(row -> row.cells().length == width).count();
        }

        /** A cell that needs quotes may lack the space, since most readers take a quote only right after a delimiter. */
        boolean spaced() {
            FileRow names = header.row();
            int width = names.cells().length;
            return IntStream.range(1, width)
                            .anyMatch(column -> names.filled(column) && names.cells()[column].startsWith(" "))
                    && rows().filter(row -> row.cells().length == width)
                            .flatMap(row -> Arrays.stream(row.cells(), 1, width))
                            .allMatch(cell -> cell.isEmpty()
                                    || cell.startsWith(" ")
                                    || cell.contains(delimiter)
                                    || StringUtils.containsAny(cell, '"', '\r', '\n'));
        }

        /** A wrong delimiter puts quotes in odd places. If it was the right one, the real reading reports them. */
        private static Iterator<FileRow> untilMalformed(Iterator<CsvRecord> records) {
            return new AbstractIterator<>() {
                @Override
                protected @Nullable FileRow computeNext() {
                    try {
                        CsvRecord next = Iterators.getNext(records, null);
                        return next == null
                                ? endOfData()
                                : FileRow.of(
                                        next.getStartingLineNumber(),
                                        next.getFields().toArray(String[]::new));
                    } catch (CsvParseException e) {
                        return endOfData();
                    }
                }
            };
        }

        private Stream<FileRow> rows() {
            return Stream.concat(Stream.of(header.row()), header.below().stream());
        }
    }
}
