package dev.varve.importworker.capture;

import com.google.common.base.Stopwatch;
import dev.varve.importworker.capture.columns.ColumnFilter;
import dev.varve.importworker.capture.engine.EmbeddedEngine;
import dev.varve.importworker.capture.engine.EngineSettings;
import dev.varve.importworker.capture.engine.TableDefinitions;
import dev.varve.importworker.capture.log.LogStream;
import dev.varve.importworker.capture.postgres.PostgresLogGuard;
import dev.varve.importworker.capture.snapshot.RereadSchedule;
import dev.varve.importworker.capture.snapshot.SnapshotPlan;
import dev.varve.importworker.capture.snapshot.SnapshotRun;
import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceLogin;
import dev.varve.importworker.capture.state.CaptureRequests;
import dev.varve.importworker.capture.state.CaptureRequests.Demand;
import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import dev.varve.importworker.capture.state.Deadline;
import dev.varve.importworker.capture.state.GapWarnings;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.OwnedCaptureStore.State;
import dev.varve.importworker.capture.topic.CaptureTopicAdmin;
import dev.varve.importworker.capture.topic.CaptureTopicWriter;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One connection's worth of capturing, in rounds. Each round inspects the tables, reads the log to its end, and takes
 * the snapshots that are due. A table joins the stream before its first snapshot, and stays in it during every later one.
 */
final class CaptureSession {
    /** How often a round starts when nobody asks. */
    private static final Duration ROUND = Duration.ofSeconds(10);

    private final OwnedCaptureStore owned;
    private final CaptureRequests demands;
    private final Source.Database source;
    private final SourceDatabase database;
    private final CaptureTopicAdmin topics;
    private final EngineSettings settings;
    private final LogResumption resumption;
    private final ColumnFilter columns;
    private final GapWarnings gaps;
    private final RereadSchedule rereads;
    private final PostgresLogGuard publication;

    CaptureSession(
            OwnedCaptureStore owned,
            CaptureRequests demands,
            SourceLogin login,
            String identity,
            SourceDatabase database,
            CaptureTopicAdmin topics,
            GapWarnings gaps) {
        this.owned = owned;
        this.demands = demands;
        this.source = login.source();
        this.database = database;
        this.topics = topics;
        this.columns = new ColumnFilter(owned, demands, source, database, gaps.readers());
        this.publication = new PostgresLogGuard(owned, database, columns);
        this.settings = new EngineSettings(login, identity);
        this.gaps = gaps;
        this.rereads = new RereadSchedule(owned.staleTables());
        this.resumption = new LogResumption(owned, demands, source, identity, database, topics, gaps);
    }

    /** Ends only by an exception. */
    void run() throws Exception {
        List<String> problems = database.problems();
        if (!problems.isEmpty()) {
            throw new Refusal(String.join(" ", problems));
        }
        owned.noteSlotLag(database.heldBack());
        resumption.resumeOrStartOver();
        try (CaptureTopicWriter writer = topics.writer(owned);
                LogStream log = new LogStream(owned, demands, source, database, writer, columns, publication)) {
            while (true) {
                Demand demand = demands.latest();
                long roundStart = database.clock();
                publication.check();
                SnapshotPlan survey =
                        SnapshotPlan.take(demand, demand.of(source), database, owned.tables(), topics, columns);
                if (!survey.joining().isEmpty()) {
                    join(survey, log);
                } else if (survey.streamed().isEmpty()) {
                    throw new Refusal(String.valueOf(survey.problem()));
                } else if (catchUp(survey, log, writer, roundStart)) {
                    report(survey);
                    owned.serve(demand.request(), survey.problem());
                    Deadline nextRound = Deadline.in(ROUND);
                    while (!nextRound.passed() && demands.current().equals(demand)) {
                        log.read(EmbeddedEngine.POLL);
                    }
                }
            }
        }
    }

    /** Returns whether the topics now have all that was committed before the survey. */
    private boolean catchUp(SnapshotPlan survey, LogStream log, CaptureTopicWriter writer, long roundStart)
            throws Exception {
        follow(survey, log);
        if (survey.due().isEmpty()) {
            report(survey);
        }
        rereads.checkRevisions(survey.streamed(), database);
        log.catchUp();
        owned.noteCaughtUp(roundStart);
        columns.forgetDropped(survey.demand());
        List<SnapshotPlan.Due> again = rereads.due(
                survey.upToDate(),
                log.changes()::hasCascades,
                !owned.hasServed(survey.demand().request()));
        List<SnapshotPlan.Due> due =
                Stream.concat(survey.due().stream(), again.stream()).toList();
        if (due.isEmpty()) {
            return true;
        }
        Stopwatch watch = Stopwatch.createStarted();
        boolean whole = new SnapshotRun(owned, demands, source, database, topics, writer, log, columns, gaps)
                .take(due, again, settings.snapshot(names(due), survey.unloggedColumns(), log.position()));
        if (!again.isEmpty()) {
            rereads.restAfter(watch.elapsed());
        }
        return whole;
    }

    /**
     * Adds tables to the stream. A binary log names no columns, so Debezium needs the tables' definitions as of the
     * stream's position. The present ones serve if the tables were the same before and after the log reached it.
     */
    private void join(SnapshotPlan survey, LogStream log) throws Exception {
        List<SnapshotPlan.Due> joining = survey.joining();
        if (source.engine() == Source.Database.Engine.POSTGRES) {
            owned.join(tables(joining), List.of());
            return;
        }
        boolean first = survey.streamed().isEmpty();
        if (first) {
            log.close();
            owned.restartAt(database.begin(""));
        } else {
            follow(survey, log);
            log.catchUp();
            log.close();
        }
        LogPosition position = owned.position().orElseThrow();
        TableDefinitions definitions = TableDefinitions.read(settings.definitions(names(joining), position));
        List<SnapshotPlan.Due> unaltered = SnapshotPlan.unaltered(joining, database);
        List<String> own = definitions.of(source.database(), names(unaltered));
        owned.join(tables(unaltered), first ? definitions.all() : own);
    }

    private void follow(SnapshotPlan survey, LogStream log) throws Exception {
        log.follow(
                survey.streamed(),
                settings.stream(survey.streamed().keySet(), survey.unloggedColumns(), log.position()));
    }

    private void report(SnapshotPlan survey) {
        owned.report(survey.problem() == null ? State.STREAMING : State.FAILED, survey.problem());
    }

    private static List<Table> tables(List<SnapshotPlan.Due> due) {
        return due.stream().map(SnapshotPlan.Due::table).toList();
    }

    private static Set<String> names(List<SnapshotPlan.Due> due) {
        return due.stream().map(next -> next.table().name()).collect(Collectors.toSet());
    }
}
