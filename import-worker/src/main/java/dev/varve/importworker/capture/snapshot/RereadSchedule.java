package dev.varve.importworker.capture.snapshot;

import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.CapturedTableStore;
import dev.varve.importworker.capture.state.Deadline;
import java.time.Duration;
import java.util.function.Predicate;

/** Decides when a table is read again because the log lacks some of its changes, such as those of a cascade. */
public final class RereadSchedule {
    /** A table with cascades is read at least this often, since one may start in a table that Varve's user can't see. */
    private static final Duration INTERVAL = Duration.ofHours(1);

    /** Unless a user waits, the source is left alone for this many times as long as the last reread took. */
    private static final int REST = 10;

    private final CapturedTableStore tables;
    private final Predicate<String> hasCascades;
    private Deadline rest = Deadline.in(Duration.ZERO);

    public RereadSchedule(CapturedTableStore tables, Predicate<String> hasCascades) {
        this.tables = tables;
        this.hasCascades = hasCascades;
    }

    public boolean isDue(CapturedTable table, boolean userWaits) {
        return (userWaits || rest.passed())
                && (tables.staleness(table).isPresent()
                        || (hasCascades.test(table.name()) && !tables.wasReadWithin(table, INTERVAL)));
    }

    public void restAfter(Duration reading) {
        rest = Deadline.in(reading.multipliedBy(REST));
    }
}
