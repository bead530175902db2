package dev.varve.importworker.stream.join;

import dev.varve.events.EventRow;
import dev.varve.events.cell.Cell;
import dev.varve.model.ColumnUse;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The extra columns that a side's rows get while they are joined, so that a column which was renamed or mapped anew
 * keeps its past. They are never stored.
 *
 * @param remapped the columns of properties whose mapping has changed at some time, and of a filter that has. A row that has not stated one of
 *     them yet gets a mark, since the value that it is filled with from a later event may not be the one that it had.
 */
record SideColumns(List<RenamedColumn> renamed, List<Mapping.Column> remapped) {
    static SideColumns of(int side, Import definition, List<ColumnUse> uses) {
        return new SideColumns(
                uses.stream()
                        .flatMap(use -> RenamedColumn.on(side, use.candidates(), use.former()).stream())
                        .distinct()
                        .toList(),
                uses.stream()
                        .filter(use -> isRemapped(use, definition))
                        .map(use -> columnOn(side, use.candidates(), use.former()))
                        .filter(column -> !column.names().isEmpty())
                        .distinct()
                        .toList());
    }

    /**
     * The names by which a side's own row is asked for a column. The extra column of a {@link RenamedColumn} comes
     * first.
     */
    static Mapping.Column columnOn(int side, List<ColumnUse.Candidate> candidates, List<ColumnUse.Candidate> former) {
        List<String> names = ColumnUse.namesOn(side, candidates);
        return RenamedColumn.on(side, candidates, former)
                .map(found ->
                        Mapping.Column.named(found.resolvedName()).orElse(names).orElse(found.formerNames()))
                .orElse(new Mapping.Column(names, null, null, null));
    }

    /** The name of the extra column that marks one of the {@link #remapped} columns as not stated yet. */
    static String unstatedMark(Mapping.Column column) {
        return "(not yet stated: " + String.join(" or ", column.names()) + ")";
    }

    /** The event's row with the extra column of each {@link RenamedColumn}. */
    EventRow resolve(EventRow event, @Nullable EventRow earlier) {
        EventRow row = event;
        for (RenamedColumn column : renamed) {
            row = column.resolve(row, earlier);
        }
        return row;
    }

    /** The filled row, with a mark for each remapped column that it did not state before it was filled. */
    EventRow markUnstated(EventRow filled, EventRow unfilled) {
        EventRow row = filled;
        for (Mapping.Column column : remapped) {
            if (!unfilled.states(column)) {
                row = row.with(unstatedMark(column), Cell.NULL);
            }
        }
        return row;
    }

    /** The names of all extra columns. */
    Stream<String> names() {
        return Stream.concat(
                renamed.stream().map(RenamedColumn::resolvedName),
                remapped.stream().map(SideColumns::unstatedMark));
    }

    private static boolean isRemapped(ColumnUse use, Import definition) {
        Integer property = use.property();
        return property == null
                ? use.isOfWhere() && definition.wasRefiltered()
                : definition.formerColumns().containsKey(ColumnUse.propertyId(property));
    }
}
