package dev.varve.importworker.stream.join;

import dev.varve.events.EventRow;
import dev.varve.events.cell.Cell;
import dev.varve.model.ColumnUse;
import dev.varve.model.ColumnUse.Candidate;
import dev.varve.model.Mapping;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of a side that goes by several names, such as {@code [tier, status]} after a rename.
 *
 * <p>A row is filled with the columns of its earlier and later events, so it ends up with both names, and the first
 * name would win at all times. Therefore each event's own value is copied to an extra column before the filling, and
 * the import reads that column.
 *
 * @param names those that the model has now
 * @param formerNames those that earlier versions of the model had
 */
record RenamedColumn(List<String> names, List<String> formerNames) {
    /** Empty unless more than one of the names belongs to that side. */
    static Optional<RenamedColumn> on(int side, List<Candidate> candidates, List<Candidate> former) {
        RenamedColumn found = new RenamedColumn(ColumnUse.namesOn(side, candidates), ColumnUse.namesOn(side, former));
        return found.names.isEmpty() || found.names.size() + found.formerNames.size() == 1
                ? Optional.empty()
                : Optional.of(found);
    }

    /** The name of the extra column. */
    String resolvedName() {
        return "("
                + String.join(
                        " or ",
                        Stream.concat(names.stream(), formerNames.stream()).toList()) + ")";
    }

    /** The event's row with the extra column, if it has any of the names. {@code earlier} is the row before it. */
    EventRow resolve(EventRow event, @Nullable EventRow earlier) {
        Mapping.Column column = new Mapping.Column(names, null, null, null);
        // Without a schema, an event that lacks the new name of a row that has had it only leaves it unstated.
        boolean onlyUnstated = earlier != null && earlier.has(column) && event.hasUntypedValues();
        Cell cell = event.cell(onlyUnstated || event.isFreeForm(column) ? column : column.orElse(formerNames));
        return cell == null ? event : event.with(resolvedName(), cell);
    }
}
