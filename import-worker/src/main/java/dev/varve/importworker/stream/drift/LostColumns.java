package dev.varve.importworker.stream.drift;

import com.google.common.collect.Sets;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.model.ColumnUse;
import dev.varve.model.ColumnUse.Candidate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compares one schema with the others of its table, to find the columns that the import reads and the source has lost.
 */
record LostColumns(StreamImport streamImport, List<ColumnUse> uses, KnownColumns known) {
    /**
     * A column that one schema has and another lacks. That is a loss only if the schema without it is the newer one;
     * otherwise the column was added.
     *
     * @param shownBy whether an event with the schema in question shows a loss, which depends on when it happened
     * @param use where the import reads the column
     * @param column for the message: its name, and what reads it
     * @param lackedBy the newer schema that lacks the column, or null if the schema in question lacks it
     */
    record LostColumn(
            Predicate<SchemaSighting> shownBy,
            ColumnUse use,
            String column,
            @Nullable TopicSchema lackedBy) {}

    /** For the schema of an event that states a row. */
    List<LostColumn> ofRow(TopicSchema schema) {
        List<Map.Entry<TopicSchema, SchemaSighting>> ofTable = ofSameTable(schema);
        List<LostColumn> losses = new ArrayList<>();
        for (Map.Entry<TopicSchema, SchemaSighting> entry : ofTable) {
            Set<String> other = entry.getKey().columns();
            SchemaSighting first = entry.getValue();
            SchemaSighting since = first.snapshot() && ofTable.size() == 1 ? first.roundedDown() : first;
            for (ColumnUse use : uses) {
                if (loses(use, schema.topic(), other, schema.columns())) {
                    losses.add(new LostColumn(
                            event -> event.isAfter(since), use, describe(use, other, schema.columns()), null));
                } else if (loses(use, schema.topic(), schema.columns(), other) && isLatest(first, ofTable)) {
                    // The partition with the newer schema was read first, when the column looked like one yet to come.
                    losses.add(new LostColumn(
                            event -> event.eventId().partitionId()
                                            != first.eventId().partitionId()
                                    && first.isAfter(event)
                                    && !event.isAfter(first),
                            use,
                            describe(use, schema.columns(), other),
                            entry.getKey()));
                }
            }
        }
        return losses;
    }

    /**
     * For the schema of a delete, which may hold no more than the message key. It shows a loss only if a column of that
     * key has a new name, so that the deleted row would not be found.
     */
    List<LostColumn> ofDelete(TopicSchema key) {
        List<LostColumn> losses = new ArrayList<>();
        if (known.names().get(key.topic()).containsAll(key.columns())) {
            return losses;
        }
        for (Map.Entry<TopicSchema, SchemaSighting> entry : ofSameTable(key)) {
            TopicSchema other = entry.getKey();
            Set<String> otherKey = key.keyColumns().isEmpty() ? other.columns() : Set.copyOf(other.keyColumns());
            uses.stream()
                    .filter(use -> loses(use, key.topic(), otherKey, key.columns()))
                    .forEach(use -> losses.add(new LostColumn(
                            event -> event.isAfter(entry.getValue()),
                            use,
                            describe(use, otherKey, key.columns()),
                            null)));
        }
        return losses;
    }

    private List<Map.Entry<TopicSchema, SchemaSighting>> ofSameTable(TopicSchema schema) {
        return known.schemas().entrySet().stream()
                .filter(entry -> entry.getKey().isOfSameTable(schema))
                .toList();
    }

    private static boolean isLatest(SchemaSighting sighting, List<Map.Entry<TopicSchema, SchemaSighting>> schemas) {
        return schemas.stream().noneMatch(entry -> entry.getValue().isAfter(sighting));
    }

    /**
     * Whether going from the columns {@code before} to those {@code after} takes the used column away, on any side that
     * reads the topic.
     */
    private boolean loses(ColumnUse use, String topic, Set<String> before, Set<String> after) {
        for (int side = 0; side < streamImport.topics().size(); side++) {
            if (streamImport.topics().get(side).equals(topic)
                    && losesOn(side, use, before, after)
                    && !isOnOtherSide(use, side)) {
                return true;
            }
        }
        return false;
    }

    /**
     * A former name stands in for the column only if it takes the column's place. If both were there together, they are
     * two columns.
     */
    private static boolean losesOn(int side, ColumnUse use, Set<String> before, Set<String> after) {
        if (anyAmong(use.candidates(), side, after)) {
            return false;
        }
        return anyAmong(use.candidates(), side, before)
                ? !anyAmong(
                        use.former().stream()
                                .filter(former -> !DeclaredMembers.has(before, former.name()))
                                .toList(),
                        side,
                        after)
                : anyAmong(use.former(), side, before) && !anyAmong(use.former(), side, after);
    }

    /** Whether the column is also found on another side of a join, where it may have come from all along. */
    private boolean isOnOtherSide(ColumnUse use, int side) {
        return use.candidates().stream()
                .anyMatch(other -> other.side() != side
                        && !other.loose()
                        && DeclaredMembers.has(
                                known.latest(streamImport.topics().get(other.side())), other.name()));
    }

    private static boolean anyAmong(List<Candidate> candidates, int side, Collection<String> columns) {
        return candidates.stream()
                .anyMatch(candidate -> candidate.side() == side && DeclaredMembers.has(columns, candidate.name()));
    }

    private static String describe(ColumnUse use, Set<String> before, Set<String> after) {
        Set<String> added = Sets.difference(after, before).stream()
                .map(DeclaredMembers::shown)
                .collect(Collectors.toCollection(TreeSet::new));
        return "the column " + use.quotedNames() + ", which " + use.reader() + " reads"
                + (added.isEmpty() ? "" : " (new there: '" + String.join("', '", added) + "')");
    }
}
