package dev.varve.importworker.capture.log;

import com.google.common.collect.Iterables;
import dev.varve.importworker.capture.columns.ColumnFilter;
import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.engine.EmbeddedEngine;
import dev.varve.importworker.capture.mysql.binlog.Cascade;
import dev.varve.importworker.capture.postgres.PostgresLogGuard;
import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.state.CaptureRequests;
import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import dev.varve.importworker.capture.state.Deadline;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.topic.CaptureTopicWriter;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Copies the changes in a database's log to their tables' topics, a batch at a time, and stores how far it has come. */
public final class LogStream implements AutoCloseable {
    /** An engine sends several heartbeats a second. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

    private static final Duration GAUGING_INTERVAL = Duration.ofSeconds(10);

    private final OwnedCaptureStore owned;
    private final CaptureRequests demands;
    private final Source.Database source;
    private final SourceDatabase database;
    private final CaptureTopicWriter writer;
    private final ColumnFilter columns;
    private final PostgresLogGuard publication;

    private @Nullable EmbeddedEngine engine;
    private Map<String, String> settings = Map.of();
    private LogPosition position;
    private LogWriter changes;

    /** The rest of a batch that was cut at a mark. */
    private List<SourceRecord> unwritten = List.of();

    private Deadline silence = Deadline.in(LONGEST_SILENCE);
    private Deadline nextGauging = Deadline.in(Duration.ZERO);

    /** The server's clock when it was last asked, and this machine's monotonic one then. */
    private long serverMicros;

    private long askedNanos;

    public LogStream(
            OwnedCaptureStore owned,
            CaptureRequests demands,
            Source.Database source,
            SourceDatabase database,
            CaptureTopicWriter writer,
            ColumnFilter columns,
            PostgresLogGuard publication) {
        this.owned = owned;
        this.demands = demands;
        this.source = source;
        this.database = database;
        this.writer = writer;
        this.columns = columns;
        this.publication = publication;
        this.position = owned.position().orElseThrow();
        this.changes = new LogWriter(owned, writer, columns, database.logsWholeRows());
    }

    /** Streams those tables from now on. Other settings than before take a new engine; this returns once that answers. */
    public void follow(Map<String, Table> streamed, Map<String, String> wantedSettings) throws Exception {
        if (engine == null || !settings.equals(wantedSettings)) {
            restart(wantedSettings);
        }
        Map<String, List<Cascade>> cascades = new HashMap<>();
        for (String table : streamed.keySet()) {
            cascades.put(table, database.cascades(table));
        }
        changes.follow(streamed, cascades);
        publication.follow(streamed.values());
    }

    private void restart(Map<String, String> wantedSettings) throws Exception {
        close();
        settings = wantedSettings;
        position = owned.position().orElseThrow();
        changes = new LogWriter(owned, writer, columns, database.logsWholeRows());
        askClock();
        engine = EmbeddedEngine.start(settings, position.offset(), owned.schemaHistory());
        silence = Deadline.in(LONGEST_SILENCE);
        while (unwritten.isEmpty()) {
            unwritten = nextBatch(EmbeddedEngine.POLL);
        }
    }

    public LogWriter changes() {
        return changes;
    }

    /** Writes the next batch, if one comes in that time. */
    public void read(Duration patience) throws Exception {
        List<SourceRecord> batch = nextBatch(patience);
        if (!batch.isEmpty()) {
            write(batch, batch.get(batch.size() - 1).sourceOffset());
        }
    }

    /** Writes all that was committed before this call, and stops between two transactions. */
    public void catchUp() throws Exception {
        askClock();
        SourceDatabase.Mark mark = database.mark();
        while (true) {
            List<SourceRecord> batch = nextBatch(EmbeddedEngine.POLL);
            // A change's offset can't prove the mark reached: a truncate has that of its end, and would be cut off.
            int cut =
                    Iterables.indexOf(batch, record -> ChangeRecords.table(record) == null && mark.isReachedBy(record));
            if (cut >= 0) {
                write(batch.subList(0, cut), batch.get(cut).sourceOffset());
                unwritten = batch.subList(cut, batch.size());
                return;
            }
            if (!batch.isEmpty()) {
                write(batch, batch.get(batch.size() - 1).sourceOffset());
            }
        }
    }

    /** Right after {@link #catchUp}: an instant that follows all changes so far, and precedes those to come. */
    public long reserveInstant() {
        long instant = changes.times().reserve(serverMicros);
        owned.advance(position, instant, List.of());
        return instant;
    }

    public LogPosition position() {
        return position;
    }

    private List<SourceRecord> nextBatch(Duration patience) throws Exception {
        // A poll lets the source discard the batch before it, so all of that must be written first.
        List<SourceRecord> batch =
                unwritten.isEmpty() ? Objects.requireNonNull(engine).poll(patience) : unwritten;
        unwritten = List.of();
        demands.current().of(source);
        if (nextGauging.passed()) {
            owned.noteSlotLag(database.heldBack());
            nextGauging = Deadline.in(GAUGING_INTERVAL);
        }
        if (!batch.isEmpty()) {
            silence = Deadline.in(LONGEST_SILENCE);
        } else if (!patience.isZero() && silence.passed()) {
            throw new Refusal("The database's log has stopped answering.");
        }
        return batch;
    }

    private void write(List<SourceRecord> records, Map<String, ?> offset) throws Exception {
        changes.write(
                publication.filter(records),
                serverMicros + TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - askedNanos));
        LogPosition next = database.advance(position, offset);
        if (!next.equals(position)) {
            owned.advance(
                    next,
                    changes.times().before(offset),
                    Objects.requireNonNull(engine).newSchemaHistory());
            position = next;
        }
        if (changes.hasLostTable()) {
            throw new CaptureRequests.Outdated();
        }
        silence = Deadline.in(LONGEST_SILENCE);
    }

    private void askClock() throws Exception {
        serverMicros = database.clock();
        askedNanos = System.nanoTime();
    }

    /** Stops the engine. {@link #follow} starts another at the stored position. */
    @Override
    public void close() throws IOException {
        EmbeddedEngine running = engine;
        engine = null;
        unwritten = List.of();
        if (running != null) {
            running.close();
        }
    }
}
