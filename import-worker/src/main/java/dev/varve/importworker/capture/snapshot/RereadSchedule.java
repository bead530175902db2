package dev.varve.importworker.capture.snapshot;

import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import dev.varve.importworker.capture.state.Deadline;
import dev.varve.importworker.capture.state.StaleCause;
import dev.varve.importworker.capture.state.StaleTables;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** Decides when the tables are read again whose changes the log lacks, such as those of a cascade. */
public final class RereadSchedule {
    /** For cascades that Varve can't see coming: those that start in a table which its user may not see. */
    private static final Duration INTERVAL = Duration.ofHours(1);

    /** Unless a user waits, the source is left alone for this many times as long as the last reread took. */
    private static final int REST = 10;

    private final StaleTables stale;
    private Deadline rest = Deadline.in(Duration.ZERO);

    public RereadSchedule(StaleTables stale) {
        this.stale = stale;
    }

    /** Counts a table as stale if DDL has touched it since the last call. */
    public void checkRevisions(Map<String, Table> tables, SourceDatabase database) throws SQLException {
        for (Map.Entry<String, String> revision :
                database.revisions(tables.keySet()).entrySet()) {
            Table table = Objects.requireNonNull(tables.get(revision.getKey()));
            if (stale.hasOtherRevision(table, revision.getValue())) {
                stale.add(table, StaleCause.DDL, database.clock());
            }
            stale.noteRevision(table, revision.getValue());
        }
    }

    /** Those of the tables that are to be read again now. */
    public List<SnapshotPlan.Due> due(List<SnapshotPlan.Due> tables, Predicate<String> hasCascades, boolean userWaits) {
        if (!userWaits && !rest.passed()) {
            return List.of();
        }
        return tables.stream()
                .filter(next -> stale.find(next.table()).isPresent()
                        || (hasCascades.test(next.table().name()) && !stale.wasReadWithin(next.table(), INTERVAL)))
                .toList();
    }

    public void restAfter(Duration reading) {
        rest = Deadline.in(reading.multipliedBy(REST));
    }
}
