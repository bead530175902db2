package dev.varve.importworker.stream.intake;

import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StagedValueTable;
import dev.varve.mapping.EarlierInputs;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.row.SourceInput;
import dev.varve.mapping.row.SourceRows;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * For one step, deals with the events that a capture wrote before any import read one of the filter's columns. Nothing
 * tells whether their rows passed, so each keeps the verdict that it has in staging, and is left out if it has none. The
 * capture reads the table again with that column, so the present is right all the same.
 */
final class UncapturedFilterInputs {
    private static final String WARNING = "Some events were captured before any import read a column of `where`, so the"
            + " filter can't judge them. Those that this import had loaded before stay as they were, and the others are"
            + " left out.";

    private final IntakeContext context;
    private final List<SourceInput> inputs;
    private final Consumer<String> warnings;

    UncapturedFilterInputs(IntakeContext context, Consumer<String> warnings) {
        this.context = context;
        this.inputs = context.streamImport().captured() ? context.mapper().filterInputs() : List.of();
        this.warnings = warnings;
    }

    /** Leaves out those of them that have no verdict. Only a {@code reprocess} meets any that have. */
    List<DatedEvent> withoutUnstaged(List<DatedEvent> events, boolean reprocessing) {
        List<EventId> lacking = inputs.isEmpty() ? List.of() : lacking(events);
        if (lacking.isEmpty()) {
            return events;
        }
        warnings.accept(WARNING);
        Set<EventId> unstaged = new HashSet<>(lacking);
        if (reprocessing) {
            unstaged.removeAll(verdicts(lacking, List.of()).keySet());
        }
        return events.stream()
                .filter(event -> !unstaged.contains(event.eventId()))
                .toList();
    }

    /** Maps the rows of those events. */
    List<RowOutcome> map(List<DatedEvent> events, SourceRows rows, EarlierInputs earlier) throws InterruptedException {
        List<RowOutcome> outcomes = new ArrayList<>(
                context.mapper().map(rows, earlier, context.unanswered()).outcomes());
        List<EventId> lacking = lacking(events);
        if (lacking.isEmpty()) {
            return outcomes;
        }

        List<RowOutcome> unfiltered = context.mapper()
                .withoutFilter()
                .map(rows, earlier, context.unanswered())
                .outcomes();
        Map<EventId, Boolean> verdicts = verdicts(
                lacking,
                unfiltered.stream()
                        .map(RowOutcome::key)
                        .filter(Objects::nonNull)
                        .toList());
        for (int row = 0; row < outcomes.size(); row++) {
            Boolean passed = verdicts.get(events.get(row).eventId());
            if (passed != null) {
                RowOutcome mapped = unfiltered.get(row);
                outcomes.set(row, passed ? mapped : new RowOutcome.Filtered(mapped.key()));
            }
        }
        return outcomes;
    }

    private List<EventId> lacking(List<DatedEvent> events) {
        return events.stream()
                .filter(event -> event.header().states() && inputs.stream().anyMatch(event::wasCapturedWithout))
                .map(DatedEvent::eventId)
                .toList();
    }

    private Map<EventId, Boolean> verdicts(List<EventId> events, List<String> keys) {
        return context.state()
                .read(state ->
                        new StagedValueTable(state, context.streamImport().entity()).verdicts(events, keys));
    }
}
