package dev.varve.importworker.capture;

import dev.varve.core.Refusal;
import dev.varve.core.model.Source;
import dev.varve.importworker.capture.Demands.Demand;
import dev.varve.importworker.capture.engine.Engine;
import dev.varve.importworker.capture.engine.EngineSettings;
import dev.varve.importworker.sql.capture.CapturedTables.Table;
import dev.varve.importworker.sql.capture.OwnedCapture;
import dev.varve.importworker.sql.capture.OwnedCapture.State;
import dev.varve.importworker.sql.source.Login;
import dev.varve.importworker.sql.source.Position;
import dev.varve.importworker.sql.source.SourceDatabase;
import dev.varve.importworker.sql.source.SourceTable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.connect.source.SourceRecord;
import org.jboss.logging.Logger;

/**
 * One connection's worth of capturing. It streams, and in between snapshots the tables that need it. The stream goes on
 * from where it stopped, so a snapshot of one table costs the others no event.
 */
final class Session {
    private static final Logger LOG = Logger.getLogger(Session.class);

    /** How often the tables are inspected and the log is marked when nobody asks. */
    private static final Duration ROUND = Duration.ofSeconds(10);

    /** An engine sends several heartbeats a second. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

    private final OwnedCapture owned;
    private final Demands demands;
    private final Source.Database source;
    private final String identity;
    private final SourceDatabase database;
    private final TopicKeeper topics;
    private final EngineSettings settings;

    Session(
            OwnedCapture owned,
            Demands demands,
            Login login,
            String identity,
            SourceDatabase database,
            TopicKeeper topics) {
        this.owned = owned;
        this.demands = demands;
        this.source = login.source();
        this.identity = identity;
        this.database = database;
        this.topics = topics;
        this.settings = new EngineSettings(login, identity);
    }

    /** Ends only by an exception. */
    void run() throws Exception {
        List<String> problems = database.problems();
        if (!problems.isEmpty()) {
            throw new Refusal(String.join(" ", problems));
        }
        owned.noteSlotLag(database.heldBack());
        resumeOrStartOver();
        try (TopicWriter writer = topics.writer(owned)) {
            Survey survey = survey();
            while (true) {
                if (!survey.streamed().isEmpty()) {
                    survey = stream(survey, writer);
                } else if (survey.due().isEmpty()) {
                    throw new Refusal(String.valueOf(survey.problem()));
                }
                if (!survey.due().isEmpty()) {
                    new Snapshot(owned, demands, source, database, topics, writer).take(survey, settings);
                }
                survey = survey();
            }
        }
    }

    private void resumeOrStartOver() throws Exception {
        Optional<Position> position = owned.position();
        if (position.isPresent() && owned.tables().all().stream().anyMatch(table -> table.fingerprint() != null)) {
            if (database.holds(position.get())) {
                owned.reachedAs(source);
                return;
            }
            Optional<Position> later = database.movedOn(position.get());
            if (later.isPresent()) {
                LOG.warnf(
                        "source '%s': its slot is ahead of Varve's database, as after a restore. Varve reads on from"
                                + " the slot, and then takes a snapshot for whatever its topics lack.",
                        source.name());
                owned.skipTo(later.get());
                owned.reachedAs(source);
                return;
            }
            LOG.warnf(
                    "source '%s': its log no longer reaches back to where Varve stopped. A new snapshot brings the"
                            + " present rows; the changes in between are lost.",
                    source.name());
        }
        if (position.isPresent()) {
            for (Table table : owned.tables().all()) {
                new KeyReplay(topics, owned.keys()).run(table);
            }
        }
        Wanted wanted = demands.latest().of(source);
        List<SourceTable> tables = database.inspect(wanted.tables());
        String slot = identity + '_' + UUID.randomUUID().toString().substring(0, 8);
        boolean hopeless = tables.stream().allMatch(table -> table.problem() != null);
        boolean needsSlot = source.engine() == Source.Database.Engine.POSTGRES;
        owned.startOver(source, needsSlot ? slot : null, identity);
        database.publish(wanted.tables());
        if (hopeless) {
            throw new Refusal(
                    String.join(" ", tables.stream().map(SourceTable::problem).toList()));
        }
        owned.report(State.STARTING, needsSlot ? "creating a slot, which waits for open transactions" : null);
        owned.advance(database.begin(slot), 0, List.of());
    }

    private Survey survey() throws Exception {
        Demand demand = demands.latest();
        return Survey.take(demand, demand.of(source), database, owned.tables(), topics);
    }

    /**
     * Streams in rounds, each of which ends when the stream has passed a mark in the log. Returns after one that found
     * a snapshot due, so that the snapshot follows all older changes in the topic.
     */
    private Survey stream(Survey first, TopicWriter writer) throws Exception {
        Survey survey = first;
        Position position = owned.position().orElseThrow();
        Map<String, ?> offset = null;
        SourceDatabase.Mark mark = database.mark();
        Deadline nextRound = Deadline.in(ROUND);
        Deadline silence = Deadline.in(LONGEST_SILENCE);
        Deadline nextGauging = Deadline.in(Duration.ZERO);
        try (Engine engine = Engine.start(
                settings.stream(survey.streamed().keySet(), survey.unloggedColumns(), position),
                position.offset(),
                owned.schemaHistory())) {
            while (true) {
                List<SourceRecord> records = engine.poll();
                Demand demand = demands.current();
                demand.of(source);
                if (nextGauging.passed()) {
                    owned.noteSlotLag(database.heldBack());
                    nextGauging = Deadline.in(ROUND);
                }
                if (!records.isEmpty()) {
                    if (offset == null) {
                        report(survey);
                    }
                    offset = records.get(records.size() - 1).sourceOffset();
                    writer.writeChanges(records, survey.streamed());
                    Position next = database.advance(position, offset);
                    if (!next.equals(position)) {
                        owned.advance(next, writer.latestTime(), engine.newSchemaHistory());
                        position = next;
                    }
                    silence = Deadline.in(LONGEST_SILENCE);
                } else if (silence.passed()) {
                    throw new Refusal("The database's log has stopped answering.");
                }
                if (mark != null && offset != null && !records.isEmpty() && mark.passedBy(offset)) {
                    if (!survey.due().isEmpty() || survey.streamed().isEmpty()) {
                        return survey;
                    }
                    report(survey);
                    owned.serve(survey.demand().request(), survey.problem());
                    mark = null;
                    nextRound = Deadline.in(ROUND);
                }
                if (mark == null && (nextRound.passed() || !demand.equals(survey.demand()))) {
                    survey = survey();
                    mark = database.mark();
                }
            }
        }
    }

    private void report(Survey survey) {
        owned.report(survey.problem() == null ? State.STREAMING : State.FAILED, survey.problem());
    }
}
