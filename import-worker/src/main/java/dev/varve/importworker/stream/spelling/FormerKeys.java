package dev.varve.importworker.stream.spelling;

import dev.varve.events.EventRow;
import dev.varve.events.EventRows;
import dev.varve.events.cell.Cell;
import dev.varve.fold.observation.RowLayout;
import dev.varve.importworker.capture.source.SourceColumn;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.mapping.row.RowErrors;
import dev.varve.model.Mapping;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.ValueText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * For one batch, gives a row the business key under which the first release staged it, if that was spelled otherwise.
 * For example, the release read the enum label {@code a,b} from the log as {@code a\,b}. A key that is staged so keeps
 * its spelling and its one history. All other keys get today's spelling.
 */
final class FormerKeys {
    /** As many digits of a FLOAT as the server prints. */
    private static final MathContext PRINTED_FLOAT = new MathContext(6, RoundingMode.HALF_EVEN);

    private static final Pattern EARLY_TIMESTAMP = Pattern.compile("((?:0\\d|1[0-5])\\d\\d-\\d\\d-\\d\\d)(T.*)");

    private final StreamImport streamImport;
    private final Mapper mapper;
    private final RowLayout layout;
    private final FormerSpellingStore stored;
    private final ErasedKeys erasedKeys;
    private final Map<String, SourceColumn.Kind> keyColumns = new HashMap<>();
    private final Map<String, Boolean> known = new HashMap<>();

    FormerKeys(
            StreamImport streamImport, Mapper mapper, Map<String, SourceColumn> columns, FormerSpellingStore stored) {
        this.streamImport = streamImport;
        this.mapper = mapper;
        this.layout = new RowLayout(streamImport.entity());
        this.stored = stored;
        this.erasedKeys = stored.erasedKeys(streamImport.entity());
        for (Mapping.Column column : mapper.keyColumns()) {
            SourceColumn found = SourceSpelling.find(columns, column);
            if (found != null && found.kind() != SourceColumn.Kind.OTHER) {
                keyColumns.put(found.name(), found.kind());
            }
        }
    }

    DatedEvent restore(DatedEvent event) {
        if (keyColumns.isEmpty() || !event.topic().equals(streamImport.topics().get(0))) {
            return event;
        }
        return event.withRows(row -> restore(row, event.time()));
    }

    private EventRow restore(EventRow row, long time) {
        // An erased key is known only by the digest of its padded text, by which its events must still be dropped.
        if (!erasedKeys.isEmpty() && erasedKeys.covers(key(row.withPadding()), time)) {
            return row.withPadding();
        }
        return Stream.of(formerly(row, false), formerly(row, true))
                .filter(former -> !former.equals(row) && isKnown(key(former)) && !isKnown(key(row)))
                .findFirst()
                .orElse(row);
    }

    /** The row as the first release read it: from the log if {@code logged}, else from a snapshot. */
    private EventRow formerly(EventRow row, boolean logged) {
        return row.withCells((name, cell) -> switch (keyColumns.getOrDefault(name, SourceColumn.Kind.OTHER)) {
            case ENUM -> logged ? new Cell(cell.kind(), escaped(cell.text()).replace(",", "\\,")) : cell;
            case SET -> logged ? new Cell(cell.kind(), escaped(cell.text())) : cell;
            case FLOAT -> cell.kind() == Cell.Kind.NUMBER ? formerFloat(cell.text(), logged) : cell;
            case REQUIRED_DATE -> cell.equals(Cell.NULL) ? new Cell(Cell.Kind.TEXT, "1970-01-01") : cell;
            case REQUIRED_YEAR -> cell.equals(Cell.NULL) ? new Cell(Cell.Kind.NUMBER, logged ? "1900" : "2000") : cell;
            case TIMESTAMP -> logged ? cell : new Cell(cell.kind(), asJulian(cell.text()));
            case PADDED, OTHER -> cell;
        });
    }

    /** A snapshot took a timestamp before October 1582 for one of the Julian calendar, which shifted it by days. */
    private static String asJulian(String timestamp) {
        Matcher early = EARLY_TIMESTAMP.matcher(timestamp);
        if (!early.matches()) {
            return timestamp;
        }
        LocalDate day = LocalDate.parse(early.group(1));
        Calendar julian = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
        julian.clear();
        julian.set(day.getYear(), day.getMonthValue() - 1, day.getDayOfMonth());
        return LocalDate.ofInstant(julian.toInstant(), ZoneOffset.UTC) + early.group(2);
    }

    private static String escaped(String label) {
        return label.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
    }

    /**
     * The log gave a {@code FLOAT(m, d)} widened to a double, and a snapshot gave the digits that the server prints.
     */
    private static Cell formerFloat(String shortest, boolean logged) {
        double widened = Float.parseFloat(shortest);
        BigDecimal former = logged ? BigDecimal.valueOf(widened) : new BigDecimal(widened, PRINTED_FLOAT);
        return new Cell(Cell.Kind.NUMBER, former.stripTrailingZeros().toPlainString());
    }

    /** Whether the key is staged or was erased. */
    private boolean isKnown(@Nullable String key) {
        return key != null
                && known.computeIfAbsent(
                        key,
                        unused ->
                                erasedKeys.until(key) > Long.MIN_VALUE || stored.isStaged(streamImport.entity(), key));
    }

    /** The row's business key. Null if the row lacks a part of it, or an expression computes one. */
    private @Nullable String key(EventRow row) {
        EventRows rows = new EventRows(List.of(row), streamImport.source());
        List<String> parts = new ArrayList<>();
        for (int slot : layout.keys()) {
            Mapping.Column column = mapper.columnOf(slot);
            String part = column == null ? null : rows.read(column, layout.type(slot), new RowErrors())[0];
            if (part == null || !ValueText.stated(part)) {
                return null;
            }
            parts.add(part);
        }
        return KeyText.join(parts);
    }
}
