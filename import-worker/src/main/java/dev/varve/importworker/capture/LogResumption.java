package dev.varve.importworker.capture;

import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceTable;
import dev.varve.importworker.capture.state.CaptureRequests;
import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import dev.varve.importworker.capture.state.GapWarnings;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.OwnedCaptureStore.State;
import dev.varve.importworker.capture.state.SourceImports;
import dev.varve.importworker.capture.state.StaleCause;
import dev.varve.importworker.capture.topic.CaptureTopicAdmin;
import dev.varve.importworker.capture.topic.KeyReplay;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/** Finds the position from which a session reads the log: the stored one if the server still has it, else a later one. */
final class LogResumption {
    private static final String SLOT_LOST =
            "its replication slot was lost: dropped, past max_slot_wal_keep_size, left on another server, or useless"
                    + " without the publication that it had";
    private static final String SLOT_MOVED =
            "its slot was moved past them (after a restore of Varve, its topics may still have had them)";

    private final OwnedCaptureStore owned;
    private final CaptureRequests demands;
    private final Source.Database source;
    private final String identity;
    private final SourceDatabase database;
    private final CaptureTopicAdmin topics;
    private final GapWarnings gaps;

    LogResumption(
            OwnedCaptureStore owned,
            CaptureRequests demands,
            Source.Database source,
            String identity,
            SourceDatabase database,
            CaptureTopicAdmin topics,
            GapWarnings gaps) {
        this.owned = owned;
        this.demands = demands;
        this.source = source;
        this.identity = identity;
        this.database = database;
        this.topics = topics;
        this.gaps = gaps;
    }

    void resumeOrStartOver() throws Exception {
        Optional<LogPosition> position = owned.position();
        boolean begun =
                owned.tables().all().stream().anyMatch(table -> table.fingerprint() != null || table.snapshot() > 0);
        if (position.isPresent() && begun && resume(position.get())) {
            return;
        }
        if (position.isPresent()) {
            for (Table table : owned.tables().all()) {
                new KeyReplay(topics, owned.keys()).run(table);
            }
        }
        startOver();
    }

    /** Returns false if nothing of that position's log is left. */
    private boolean resume(LogPosition stored) throws Exception {
        LogPosition position = stored;
        if (!database.holds(stored)) {
            Optional<LogPosition> later = database.movedOn(stored);
            if (later.isEmpty()) {
                return false;
            }
            position = later.get();
            warn(postgres() ? SLOT_MOVED : binlogGone());
            owned.skipTo(position, postgres() ? List.of() : redefined());
        }
        owned.reachedAs(source);
        if (owned.publicationVersion().isEmpty()) {
            owned.notePublicationVersion(database.publicationVersion());
        }
        database.resume(position);
        String version = database.publicationVersion();
        if (!owned.publicationVersion().orElseThrow().equals(version)) {
            long since = owned.publicationCheckedAt();
            owned.tables().all().forEach(table -> owned.staleTables().add(table, StaleCause.PUBLICATION, since));
            owned.skipTo(position, List.of());
            owned.notePublicationVersion(version);
        }
        return true;
    }

    /** The tables that are not known to be as they were at their last snapshot. */
    private List<Table> redefined() throws SQLException {
        List<Table> redefined = new ArrayList<>();
        for (Table table : owned.tables().all()) {
            SourceTable now = database.inspect(List.of(table.name())).get(0);
            String fingerprint = table.fingerprint();
            if (fingerprint == null || now.problem() != null || !fingerprint.startsWith(now.fingerprint())) {
                redefined.add(table);
            }
        }
        return redefined;
    }

    private void startOver() throws Exception {
        SourceImports wanted = demands.latest().of(source);
        List<SourceTable> tables = database.inspect(wanted.tables());
        String slot = identity + '_' + UUID.randomUUID().toString().substring(0, 8);
        boolean hopeless = tables.stream().allMatch(table -> table.problem() != null);
        owned.startOver(source, postgres() ? slot : null, identity);
        database.publish(wanted.tables());
        if (hopeless) {
            throw new Refusal(
                    tables.stream().map(SourceTable::problem).distinct().collect(Collectors.joining(" ")));
        }
        owned.report(State.STARTING, postgres() ? "creating a slot, which waits for open transactions" : null);
        LogPosition start = database.begin(slot);
        owned.notePublicationVersion(database.publicationVersion());
        warn(postgres() ? SLOT_LOST : binlogGone());
        owned.restartAt(start);
    }

    private boolean postgres() {
        return source.engine() == Source.Database.Engine.POSTGRES;
    }

    private String binlogGone() throws SQLException {
        return "its binary log of that time is gone: purged before Varve read it, or left on another server"
                + database.shortRetention()
                        .map(retention -> " (" + retention.message() + ")")
                        .orElse("");
    }

    private void warn(String cause) throws Exception {
        List<String> captured = owned.tables().all().stream()
                .filter(table -> table.snapshot() > 0)
                .map(Table::name)
                .toList();
        gaps.warn(captured, owned.readUntil(), database.clock(), cause);
    }
}
