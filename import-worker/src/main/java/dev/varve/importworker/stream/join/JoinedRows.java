package dev.varve.importworker.stream.join;

import dev.varve.events.EventRow;
import dev.varve.events.EventRows;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceInput;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.ColumnUse;
import dev.varve.model.ColumnUse.Candidate;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Mapping;
import dev.varve.model.value.ValueText;
import dev.varve.model.value.ValueType;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Joined rows, as the mapper reads them. A column that a partner has never stated is null. If it were unstated, the
 * fold would keep the value of the row's earlier partner.
 */
record JoinedRows(StreamImport streamImport, List<JoinSide> sides, List<EventRow> rows) implements SourceRows {
    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public ZoneId zone() {
        return streamImport.source().zone();
    }

    @Override
    public @Nullable String[] read(Mapping.Column column, ValueType type, RowErrors errors) {
        return read(new SourceInput(column, type), errors);
    }

    @Override
    public @Nullable String[] read(SourceInput input, RowErrors errors) {
        @Nullable
        String[] values = new EventRows(rows, streamImport.source()).read(resolved(input), input.type(), errors);
        String name = DatabaseNames.normalize(input.column().names().get(0));
        if (sides.stream().skip(1).anyMatch(side -> name.startsWith(DatabaseNames.normalize(side.alias()) + "_"))) {
            for (int row = 0; row < values.length; row++) {
                values[row] = ValueText.stated(values[row]) ? values[row] : null;
            }
        }
        return values;
    }

    /**
     * A test of whether a row is older than those inputs: by its own time it had stated none of them, or it has one
     * only from a later event. The test is always false for a property whose mapping has never changed.
     */
    Predicate<EventRow> predates(List<SourceInput> inputs) {
        List<List<String>> marks = inputs.stream().map(this::unstatedMarks).toList();
        List<Mapping.Column> columns = inputs.stream().map(this::resolved).toList();
        return row -> {
            int unstated = 0;
            for (int i = 0; i < marks.size(); i++) {
                if (row.names().containsAll(marks.get(i))) {
                    if (row.states(columns.get(i))) {
                        return true;
                    }
                    unstated++;
                }
            }
            return unstated > 0 && unstated == marks.size();
        };
    }

    private List<String> unstatedMarks(SourceInput input) {
        List<Candidate> candidates = candidates(input.column().names());
        return candidates.stream()
                .map(Candidate::side)
                .distinct()
                .map(side -> sides.get(side)
                        .qualified(SideColumns.unstatedMark(
                                SideColumns.columnOn(side, candidates, candidates(input.formerNames())))))
                .toList();
    }

    /** The input's column, with the extra column of each side's {@link RenamedColumn} put before that side's names. */
    private Mapping.Column resolved(SourceInput input) {
        List<Candidate> candidates = candidates(input.column().names());
        Set<String> names = new LinkedHashSet<>();
        for (String name : input.column().names()) {
            for (Candidate meaning : candidates(List.of(name))) {
                RenamedColumn.on(meaning.side(), candidates, candidates(input.formerNames()))
                        .ifPresent(found -> names.add(sides.get(meaning.side()).qualified(found.resolvedName())));
            }
            names.add(name);
        }
        return input.column().withNames(List.copyOf(names));
    }

    private List<Candidate> candidates(List<String> names) {
        return ColumnUse.candidates(streamImport.definition(), names);
    }
}
