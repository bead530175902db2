package dev.varve.importworker.capture.snapshot;

import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceTable;
import dev.varve.importworker.capture.state.CapturedTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one round has found out about a source's tables.
 *
 * @param streamed by name, the tables whose changes are read from the log. A table with a problem stays among them, since
 *     the log may hold its last changes.
 * @param due the tables that need a snapshot
 * @param upToDate the tables that need none, unless they turn out to be stale
 * @param problem why some tables can't be captured
 * @param unloggedColumns as {@code table.column}
 */
public record SnapshotPlan(
        Map<String, CapturedTable> streamed,
        List<Entry> due,
        List<Entry> upToDate,
        @Nullable String problem,
        List<String> unloggedColumns) {

    /**
     * A table as it is stored and as the source has it.
     *
     * @param fingerprint what the table will be stored with once a snapshot has finished
     */
    public record Entry(CapturedTable table, String fingerprint, SourceTable found) {
        public String name() {
            return table.name();
        }
    }

    /** The tables that must join the stream before their snapshots can start. */
    public List<Entry> joining() {
        return due.stream().filter(entry -> !entry.table().isStreamed()).toList();
    }

    public static List<String> names(List<Entry> entries) {
        return entries.stream().map(Entry::name).toList();
    }

    /** Inspects the tables again, and returns those that are still as the plan found them. */
    public static List<Entry> unaltered(List<Entry> entries, SourceDatabase database) throws SQLException {
        Map<String, String> now = database.tables().inspect(names(entries)).stream()
                .collect(Collectors.toMap(SourceTable::name, SourceTable::fingerprint));
        return entries.stream()
                .filter(entry -> entry.found().fingerprint().equals(now.get(entry.name())))
                .toList();
    }
}
