package dev.varve.importworker.stream.join;

import com.google.common.collect.Maps;
import dev.varve.events.EventRow;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.spelling.SourceSpelling;
import dev.varve.importworker.stream.state.Digests;
import dev.varve.mapping.join.JoinEquality;
import dev.varve.model.ColumnUse;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One source entity of an import with joins. Side 0 is the primary one and has no conditions; each join adds a side.
 *
 * <p>Rows find each other by <i>links</i>, which are digests of their values in a join's columns. Take {@code
 * customer.address_id = address.id}. A customer finds its address by {@link #partnerLink}, which equals that address's
 * {@link #link}. A changed address finds its customers by {@link #reaches}, which equals their {@link #anchorLink}. The
 * two pairs differ because a join's conditions may name several earlier sides.
 *
 * @param name under which its events are kept
 * @param bearsOnFilter whether the import's {@code where} may read this side or a later one
 */
record JoinSide(
        int importId,
        int number,
        String name,
        String topic,
        String alias,
        boolean inner,
        boolean bearsOnFilter,
        List<Condition> conditions,
        SideColumns columns) {
    /** A column of an earlier side that equals one of this side. */
    record Condition(int leftSide, Mapping.Column left, Mapping.Column right, JoinEquality equality) {
        /** The same for all rows whose values in that column are equal; null for a value that equals nothing. */
        @Nullable
        String key(@Nullable EventRow row, Mapping.Column column) {
            String text = row == null ? null : row.text(column);
            return text == null ? null : equality.key(text);
        }
    }

    static List<JoinSide> of(StreamImport streamImport, SourceSpelling spelling) {
        List<ColumnUse> uses = streamImport.columnUses();
        Map<String, ColumnUse> usesById = Maps.uniqueIndex(uses, ColumnUse::id);
        List<JoinSide> sides = new ArrayList<>();
        for (String name : streamImport.sides()) {
            int number = sides.size();
            Import.Join join =
                    number == 0 ? null : streamImport.definition().joins().get(number - 1);
            List<Condition> conditions = new ArrayList<>();
            for (int i = 0; join != null && i < join.left().size(); i++) {
                ColumnUse left = Objects.requireNonNull(usesById.get(ColumnUse.leftId(join, i)));
                ColumnUse right = Objects.requireNonNull(usesById.get(ColumnUse.rightId(join, i)));
                conditions.add(condition(left, right, number, spelling));
            }
            sides.add(new JoinSide(
                    streamImport.id(),
                    number,
                    name,
                    streamImport.topics().get(number),
                    join == null ? "" : join.alias(),
                    join == null || join.inner(),
                    uses.stream()
                            .filter(ColumnUse::isOfWhere)
                            .flatMap(use -> use.candidates().stream())
                            .anyMatch(candidate -> candidate.side() >= number),
                    conditions,
                    SideColumns.of(number, streamImport.definition(), uses)));
        }
        return List.copyOf(sides);
    }

    private static Condition condition(ColumnUse left, ColumnUse right, int side, SourceSpelling spelling) {
        int leftSide = left.candidates().get(0).side();
        Mapping.Column leftColumn = SideColumns.columnOn(leftSide, left.candidates(), left.former());
        Mapping.Column rightColumn = SideColumns.columnOn(side, right.candidates(), right.former());
        return new Condition(
                leftSide, leftColumn, rightColumn, spelling.collation(leftSide, leftColumn, side, rightColumn));
    }

    /** The name that a column of this side has in the joined row. */
    String qualified(String column) {
        return number == 0 ? column : alias + "." + column;
    }

    UUID rowId(String identity) {
        return Digests.of(importId, name, identity);
    }

    /** The side's truncates and complete snapshots are kept as the events of this row, which no message key names. */
    UUID truncatesRowId() {
        return Digests.of(importId, name);
    }

    /** The earlier side that the first condition names. A change on this side is passed on to the rows of that one. */
    int anchor() {
        return conditions.get(0).leftSide();
    }

    /** The link by which a row of this side is found. Null if it can be nobody's partner. */
    @Nullable
    UUID link(EventRow row) {
        return digest("right", conditions, each -> each.key(row, each.right()));
    }

    /** The {@link #link} that a partner of those rows of the earlier sides has. Null if there can be none. */
    @Nullable
    UUID partnerLink(List<@Nullable EventRow> rows) {
        return digest("right", conditions, each -> each.key(rows.get(each.leftSide()), each.left()));
    }

    /** The link by which a changed row of this side finds that row of the {@link #anchor}. */
    @Nullable
    UUID anchorLink(EventRow anchorRow) {
        return digest("left", anchored(), each -> each.key(anchorRow, each.left()));
    }

    /** The {@link #anchorLink} of the rows that a row of this side may be joined to. */
    @Nullable
    UUID reaches(EventRow row) {
        return digest("left", anchored(), each -> each.key(row, each.right()));
    }

    private List<Condition> anchored() {
        return conditions.stream()
                .filter(condition -> condition.leftSide() == anchor())
                .toList();
    }

    private @Nullable UUID digest(
            String role, List<Condition> compared, Function<Condition, @Nullable String> valueOf) {
        List<String> parts = new ArrayList<>(List.of(name, role));
        for (Condition condition : compared) {
            String value = valueOf.apply(condition);
            if (value == null) {
                return null;
            }
            parts.add(value);
        }
        return Digests.of(importId, parts.toArray(String[]::new));
    }
}
