package dev.varve.importworker.capture.postgres;

import com.google.common.collect.Sets;
import dev.varve.importworker.capture.columns.ColumnFilter;
import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.state.CaptureRequests;
import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.StaleCause;
import dev.varve.importworker.capture.state.StaleTables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Notices that someone has altered PostgreSQL's publication, and keeps out the changes that have lost a column through
 * that. An import would stop at them as if the column had been dropped, so they are left to the next snapshot.
 */
public final class PostgresLogGuard {
    private final OwnedCaptureStore owned;
    private final SourceDatabase database;
    private final ColumnFilter columns;
    private List<Table> streamed = List.of();

    /** By table, the columns that an import reads and the publication could leave out, if there are any. */
    private final Map<String, Set<String>> needed = new HashMap<>();

    public PostgresLogGuard(OwnedCaptureStore owned, SourceDatabase database, ColumnFilter columns) {
        this.owned = owned;
        this.database = database;
        this.columns = columns;
    }

    /** Ends the session if the publication has been altered. The next one repairs it, and has the tables read again. */
    public void check() throws SQLException {
        if (!owned.publicationVersion().orElse("").equals(database.publicationVersion())) {
            throw new CaptureRequests.Outdated();
        }
    }

    /** Watches those tables from now on. */
    public void follow(Collection<Table> tables) throws SQLException {
        streamed = List.copyOf(tables);
        needed.clear();
        for (Table table : tables) {
            Set<String> read = columns.readAmong(table.name(), database.publishableColumns(table.name()));
            if (!read.isEmpty()) {
                needed.put(table.name(), read);
            }
        }
        checkListings();
    }

    /** Where the publication is as it was, DDL explains a missing column, and the change stays. */
    public List<SourceRecord> filter(List<SourceRecord> records) throws SQLException {
        if (needed.isEmpty() || !anyLacksColumn(records)) {
            return records;
        }
        check();
        checkListings();
        Set<String> affected = streamed.stream()
                .filter(this::isStaleThroughPublication)
                .map(Table::name)
                .collect(Collectors.toSet());
        List<SourceRecord> kept = new ArrayList<>(records);
        kept.removeIf(record -> affected.contains(ChangeRecords.table(record)) && lacksColumn(record));
        return kept;
    }

    /** Counts a table as stale if it has been out of the publication since the last call, however briefly. */
    private void checkListings() throws SQLException {
        Map<String, String> listings = database.publicationListings();
        StaleTables stale = owned.staleTables();
        for (Table table : streamed) {
            String listing = listings.getOrDefault(table.name(), "");
            if (stale.hasOtherListing(table, listing)) {
                stale.add(table, StaleCause.PUBLICATION, owned.publicationCheckedAt());
            }
            stale.noteListing(table, listing);
        }
    }

    private boolean isStaleThroughPublication(Table table) {
        return owned.staleTables()
                .find(table)
                .filter(stale -> stale.causes().contains(StaleCause.PUBLICATION))
                .isPresent();
    }

    /** Debezium makes one schema for each state of a table, so one row of each schema is enough to look at. */
    private boolean anyLacksColumn(List<SourceRecord> records) {
        Set<Schema> whole = Sets.newIdentityHashSet();
        for (SourceRecord record : records) {
            if (!whole.contains(record.valueSchema())
                    && ChangeRecords.table(record) != null
                    && ChangeRecords.after(record) != null) {
                if (lacksColumn(record)) {
                    return true;
                }
                whole.add(record.valueSchema());
            }
        }
        return false;
    }

    private boolean lacksColumn(SourceRecord change) {
        Struct after = ChangeRecords.after(change);
        return after != null
                && needed.getOrDefault(ChangeRecords.table(change), Set.of()).stream()
                        .anyMatch(column -> after.schema().field(column) == null);
    }
}
