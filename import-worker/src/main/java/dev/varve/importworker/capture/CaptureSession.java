package dev.varve.importworker.capture;

import com.google.common.base.Stopwatch;
import dev.varve.importworker.capture.columns.ColumnFilter;
import dev.varve.importworker.capture.engine.EmbeddedEngine;
import dev.varve.importworker.capture.engine.EngineSettings;
import dev.varve.importworker.capture.engine.TableDefinitions;
import dev.varve.importworker.capture.log.LogGuard;
import dev.varve.importworker.capture.log.LogStream;
import dev.varve.importworker.capture.snapshot.RereadSchedule;
import dev.varve.importworker.capture.snapshot.SnapshotPlan;
import dev.varve.importworker.capture.snapshot.SnapshotPlanner;
import dev.varve.importworker.capture.snapshot.SnapshotRun;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.state.CaptureReaders;
import dev.varve.importworker.capture.state.CaptureRequests;
import dev.varve.importworker.capture.state.Deadline;
import dev.varve.importworker.capture.state.GapWarnings;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.OwnedCaptureStore.State;
import dev.varve.importworker.capture.state.SourceImports;
import dev.varve.importworker.capture.topic.CaptureTopicAdmin;
import dev.varve.importworker.capture.topic.CaptureTopicWriter;
import dev.varve.model.error.Refusal;
import java.time.Duration;
import java.util.List;

/**
 * Captures a source over one connection, in rounds. Each round inspects the tables, reads the log to its end, and takes
 * the snapshots that are due; between rounds the log is streamed. A table joins the stream before its first snapshot,
 * and stays in it during every later one.
 */
final class CaptureSession {
    /** How often a round starts when nobody asks for one. */
    private static final Duration ROUND = Duration.ofSeconds(10);

    private final OwnedCaptureStore owned;
    private final CaptureRequests requests;
    private final SourceDatabase database;
    private final CaptureTopicAdmin topics;
    private final GapWarnings gaps;
    private final ColumnFilter columns;
    private final LogGuard guard;
    private final LogResumption resumption;
    private final SnapshotPlanner planner;
    private final RereadSchedule rereads;

    CaptureSession(
            OwnedCaptureStore owned,
            CaptureRequests requests,
            SourceDatabase database,
            CaptureTopicAdmin topics,
            GapWarnings gaps,
            CaptureReaders readers) {
        this.owned = owned;
        this.requests = requests;
        this.database = database;
        this.topics = topics;
        this.gaps = gaps;
        this.columns = new ColumnFilter(owned, requests, database, readers);
        this.guard = SourceDatabases.guard(database, owned, columns);
        this.resumption = new LogResumption(owned, requests, database, topics, guard, gaps);
        this.planner = new SnapshotPlanner(owned, database, topics, columns, readers);
        this.rereads = new RereadSchedule(owned.tables(), guard::hasCascades);
    }

    /** Ends only by an exception. */
    void run() throws Exception {
        List<String> problems = database.problems();
        if (!problems.isEmpty()) {
            throw new Refusal(String.join(" ", problems));
        }
        owned.noteSlotLag(database.heldBackBytes());
        resumption.resumeOrStartOver();
        try (CaptureTopicWriter writer = topics.writer();
                LogStream log = new LogStream(owned, requests, database, writer, columns, guard)) {
            while (true) {
                CaptureRequests.Request request = requests.latest();
                if (runRound(request, log, writer)) {
                    Deadline nextRound = Deadline.in(ROUND);
                    while (!nextRound.passed() && requests.current().equals(request)) {
                        log.read(EmbeddedEngine.POLL);
                    }
                }
            }
        }
    }

    /** Returns whether the topics now have all that was committed before the round. If not, the next must start at once. */
    private boolean runRound(CaptureRequests.Request request, LogStream log, CaptureTopicWriter writer)
            throws Exception {
        long roundStart = database.clock();
        guard.beforeRound();
        SourceImports imports = request.importsOf(database.source());
        SnapshotPlan plan = planner.plan(imports);
        if (!plan.joining().isEmpty()) {
            joinStream(plan, log);
            return false;
        }
        if (plan.streamed().isEmpty()) {
            throw new Refusal(String.valueOf(plan.problem()));
        }
        log.follow(plan.streamed(), plan.unloggedColumns());
        if (plan.due().isEmpty()) {
            report(plan);
        }
        log.catchUp();
        owned.noteCaughtUp(roundStart);
        columns.forgetDropped(imports);
        if (!takeSnapshots(plan, !owned.hasAnswered(request.number()), log, writer)) {
            return false;
        }
        report(plan);
        owned.answer(request.number(), plan.problem());
        return true;
    }

    /** Returns false if a table was altered during its snapshot. */
    private boolean takeSnapshots(SnapshotPlan plan, boolean userWaits, LogStream log, CaptureTopicWriter writer)
            throws Exception {
        List<SnapshotPlan.Entry> again = plan.upToDate().stream()
                .filter(entry -> rereads.isDue(entry.table(), userWaits))
                .toList();
        if (plan.due().isEmpty() && again.isEmpty()) {
            return true;
        }
        Stopwatch watch = Stopwatch.createStarted();
        boolean finished = new SnapshotRun(owned, requests, database, topics, writer, log, gaps).run(plan, again);
        if (!again.isEmpty()) {
            rereads.restAfter(watch.elapsed());
        }
        return finished;
    }

    /**
     * Adds tables to the stream. For a log that names no columns, Debezium needs their definitions as of the stream's
     * position. The present definitions will do if a table was the same before and after the stream caught up.
     */
    private void joinStream(SnapshotPlan plan, LogStream log) throws Exception {
        if (!database.needsSchemaHistory()) {
            storeAsStreamed(plan.joining(), List.of());
            return;
        }
        boolean first = plan.streamed().isEmpty();
        if (first) {
            log.close();
            resumption.restartAt(database.begin(null));
        } else {
            log.follow(plan.streamed(), plan.unloggedColumns());
            log.catchUp();
            log.close();
        }
        TableDefinitions definitions = TableDefinitions.read(new EngineSettings(database)
                .definitions(
                        SnapshotPlan.names(plan.joining()), owned.position().orElseThrow()));
        List<SnapshotPlan.Entry> unaltered = SnapshotPlan.unaltered(plan.joining(), database);
        // The first tables start the schema history, so it takes every record, also those of the database itself.
        List<String> own = definitions.of(database.source().database(), SnapshotPlan.names(unaltered));
        storeAsStreamed(unaltered, first ? definitions.all() : own);
    }

    private void storeAsStreamed(List<SnapshotPlan.Entry> entries, List<String> schemaHistory) {
        owned.inTransaction(() -> {
            owned.appendSchemaHistory(schemaHistory);
            entries.forEach(entry -> owned.tables().joinStream(entry.table()));
        });
    }

    private void report(SnapshotPlan plan) {
        owned.report(plan.problem() == null ? State.STREAMING : State.FAILED, plan.problem());
    }
}
