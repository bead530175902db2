package dev.varve.events.cell;

import dev.varve.events.cell.Cell.Kind;
import dev.varve.model.NestedValue;
import java.math.BigDecimal;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Takes members out of cells. It parses each cell once, however many members are read. An instance serves one thread. */
public final class NestedCells {
    /** Made when it is first needed, which for flat rows is never. */
    private @Nullable IdentityHashMap<Cell, NestedValue> parsed;

    /** The member of a stated cell. */
    public NestedValue find(Cell parent, String path) {
        if (parsed == null) {
            parsed = new IdentityHashMap<>();
        }
        return parsed.computeIfAbsent(parent, cell -> NestedValue.of(cell.kind() == Kind.NULL ? null : cell.text()))
                .at(path);
    }

    /**
     * The member as a cell. A column is stated whole, so a member that isn't there is null. If it were unstated, one
     * that the source has removed would keep its value.
     */
    public Cell cell(Cell parent, String path) {
        if (!parent.stated() || parent.kind() == Kind.MALFORMED) {
            return parent;
        }
        NestedValue member = find(parent, path);
        String text = member.text();
        Map<String, Kind> declared = parent.memberKinds();
        Kind special = declared == null || member.value() == null ? null : declared.get(member.path());
        if (special != null) {
            return new Cell(special, text);
        }
        return switch (member.kind()) {
            case NULL, VOID, MISSING -> Cell.NULL;
            case UNREADABLE -> new Cell(Kind.UNREACHABLE, text);
            case CONTAINER -> new Cell(Kind.JSON, text);
            case BOOLEAN -> new Cell(Kind.BOOLEAN, text);
            case STRING ->
                UnavailableValue.is(text) ? Cell.UNSTATED : new Cell(declared == null ? Kind.STRING : Kind.TEXT, text);
            // A number in a JSON text is the application's own, and not a connector's count of days or local time.
            case NUMBER -> number(text, parent.kind() == Kind.JSON && declared == null);
        };
    }

    private static Cell number(String text, boolean mayCount) {
        if (StringUtils.containsOnly(text, "-0123456789")) {
            return new Cell(mayCount ? Kind.WHOLE : Kind.NUMBER, text);
        }
        try {
            return Character.isDigit(text.charAt(text.length() - 1))
                    ? Cell.number(new BigDecimal(text))
                    : Cell.floatingPoint(text);
        } catch (NumberFormatException hugeExponent) {
            return new Cell(Kind.MALFORMED, text);
        }
    }
}
