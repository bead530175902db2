package dev.varve.importworker.capture.postgres;

import com.google.common.collect.Sets;
import dev.varve.importworker.capture.columns.ColumnFilter;
import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.log.ChangeSink;
import dev.varve.importworker.capture.log.LargeValues;
import dev.varve.importworker.capture.log.LogGuard;
import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.CapturedTableStore.Stamp;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.SessionOutdated;
import dev.varve.importworker.capture.state.StaleCause;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Notices the changes that PostgreSQL's log lacks: those that an altered publication has left out, and those made by DDL.
 *
 * <p>It also drops a change that has lost a column to an altered publication. An import would stop at it as if the
 * column had been dropped, so its row is left to the next snapshot.
 */
public final class PostgresLogGuard implements LogGuard {
    private final PostgresDatabase database;
    private final Publication publication;
    private final OwnedCaptureStore owned;
    private final ColumnFilter columns;
    private List<CapturedTable> streamed = List.of();

    /** By table, the columns that an import reads and the publication could leave out, if there are any. */
    private final Map<String, Set<String>> needed = new HashMap<>();

    public PostgresLogGuard(PostgresDatabase database, OwnedCaptureStore owned, ColumnFilter columns) {
        this.database = database;
        this.publication = database.publication();
        this.owned = owned;
        this.columns = columns;
    }

    @Override
    public void afterStartingOver() throws SQLException {
        owned.notePublicationVersion(publication.version());
    }

    /** Repairs the publication. If it is not as it was last seen, every table is stale and gets a snapshot. */
    @Override
    public void beforeResuming(LogPosition position) throws SQLException {
        // The first release stored no version.
        if (owned.publicationVersion().isEmpty()) {
            owned.notePublicationVersion(publication.version());
        }
        publication.repair();
        database.enableFailover(Objects.requireNonNull(position.slot()));
        String version = publication.version();
        if (!owned.publicationVersion().orElseThrow().equals(version)) {
            long since = owned.publicationCheckedAt();
            owned.inTransaction(() -> {
                for (CapturedTable table : owned.tables().all()) {
                    owned.tables().markStale(table, StaleCause.PUBLICATION, since);
                    new LargeValues(owned).forget(table);
                }
                owned.tables().requireSnapshots();
                owned.notePublicationVersion(version);
            });
        }
    }

    /** Ends the session if the publication has been altered, so that {@link #beforeResuming} runs again. */
    @Override
    public void beforeRound() throws SQLException {
        if (!owned.publicationVersion().orElse("").equals(publication.version())) {
            throw new SessionOutdated();
        }
    }

    @Override
    public Interpreter interpreter(ChangeSink sink) {
        return (records, serverClock) -> withoutIncompleteChanges(records).forEach(sink::add);
    }

    @Override
    public void follow(Collection<CapturedTable> tables) throws SQLException {
        streamed = List.copyOf(tables);
        needed.clear();
        for (CapturedTable table : tables) {
            Set<String> read = columns.readAmong(table.name(), database.tables().publishableColumns(table.name()));
            if (!read.isEmpty()) {
                needed.put(table.name(), read);
            }
        }
        checkListings();
        checkRevisions();
    }

    /** Marks a table as stale if it has been out of the publication since the last call, however briefly. */
    private void checkListings() throws SQLException {
        Map<String, String> listings = publication.listings();
        long since = owned.publicationCheckedAt();
        for (CapturedTable table : streamed) {
            owned.tables().updateStamp(table, Stamp.LISTING, listings.getOrDefault(table.name(), ""), since);
        }
    }

    /** Marks a table as stale if DDL has touched it since the last call. */
    private void checkRevisions() throws SQLException {
        Map<String, String> revisions = database.tables()
                .revisions(streamed.stream().map(CapturedTable::name).toList());
        long now = database.clock();
        for (CapturedTable table : streamed) {
            String revision = revisions.get(table.name());
            if (revision != null) {
                owned.tables().updateStamp(table, Stamp.REVISION, revision, now);
            }
        }
    }

    /** If the publication is as it was, a missing column was really dropped, and the change stays. */
    private List<SourceRecord> withoutIncompleteChanges(List<SourceRecord> records) throws SQLException {
        if (needed.isEmpty() || !anyLacksColumn(records)) {
            return records;
        }
        beforeRound();
        checkListings();
        Set<String> affected = streamed.stream()
                .filter(this::isStaleThroughPublication)
                .map(CapturedTable::name)
                .collect(Collectors.toSet());
        List<SourceRecord> kept = new ArrayList<>(records);
        kept.removeIf(record -> affected.contains(ChangeRecords.table(record)) && lacksColumn(record));
        return kept;
    }

    private boolean isStaleThroughPublication(CapturedTable table) {
        return owned.tables()
                .staleness(table)
                .filter(stale -> stale.causes().contains(StaleCause.PUBLICATION))
                .isPresent();
    }

    /** Debezium makes one schema object for each definition of a table, so one row of each schema is enough to look at. */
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
