package dev.varve.importworker.capture.log;

import com.google.common.collect.Iterables;
import dev.varve.importworker.capture.columns.ColumnFilter;
import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.engine.EmbeddedEngine;
import dev.varve.importworker.capture.engine.EngineSettings;
import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.state.CaptureRequests;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.Deadline;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.SessionOutdated;
import dev.varve.importworker.capture.topic.CaptureTopicWriter;
import dev.varve.model.error.Refusal;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Copies the changes in a database's log to their tables' topics, a batch at a time, and stores how far it has come. */
public final class LogStream implements AutoCloseable {
    /** A healthy engine sends several heartbeats a second. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

    private static final Duration SLOT_LAG_INTERVAL = Duration.ofSeconds(10);

    private final OwnedCaptureStore owned;
    private final CaptureRequests requests;
    private final SourceDatabase database;
    private final LogGuard guard;
    private final Supplier<LogWriter> newWriter;
    private @Nullable Run run;
    private LogPosition position;

    /** The rest of a batch that was cut at a mark. */
    private List<SourceRecord> unwritten = List.of();

    private Deadline silence = Deadline.in(LONGEST_SILENCE);
    private Deadline nextSlotLag = Deadline.in(Duration.ZERO);

    /** The server's clock when it was last asked, and this machine's monotonic clock at that moment. */
    private long serverMicros;

    private long askedNanos;

    /** A running engine, and the state that lasts only as long as it does. */
    private record Run(
            Map<String, String> settings, EmbeddedEngine engine, LogWriter writer, LogGuard.Interpreter interpreter) {}

    public LogStream(
            OwnedCaptureStore owned,
            CaptureRequests requests,
            SourceDatabase database,
            CaptureTopicWriter topics,
            ColumnFilter columns,
            LogGuard guard) {
        this.owned = owned;
        this.requests = requests;
        this.database = database;
        this.guard = guard;
        this.newWriter = () -> new LogWriter(owned, topics, columns, guard, database.logsWholeRows());
        this.position = owned.position().orElseThrow();
    }

    /**
     * Streams those tables from now on; call it before reading. If Debezium's settings change, a new engine starts at the
     * stored position, and this returns once it answers.
     */
    public void follow(Map<String, CapturedTable> streamed, List<String> unloggedColumns) throws Exception {
        Map<String, String> settings =
                new EngineSettings(database).stream(streamed.keySet(), unloggedColumns, position);
        if (run == null || !run.settings().equals(settings)) {
            restart(settings);
        }
        writer().follow(streamed);
        guard.follow(streamed.values());
    }

    private void restart(Map<String, String> settings) throws Exception {
        close();
        position = owned.position().orElseThrow();
        LogWriter writer = newWriter.get();
        LogGuard.Interpreter interpreter = guard.interpreter(writer);
        askClock();
        run = new Run(
                settings,
                EmbeddedEngine.start(settings, position.offset(), owned.schemaHistory()),
                writer,
                interpreter);
        silence = Deadline.in(LONGEST_SILENCE);
        while (unwritten.isEmpty()) {
            unwritten = nextBatch(EmbeddedEngine.POLL);
        }
    }

    public LogWriter writer() {
        return running().writer();
    }

    public LogPosition position() {
        return position;
    }

    /** Writes the next batch, if one comes in that time. */
    public void read(Duration patience) throws Exception {
        writeWhole(nextBatch(patience));
    }

    /** Writes all that was committed before this call, and stops between two transactions. */
    public void catchUp() throws Exception {
        askClock();
        SourceDatabase.Mark mark = database.mark();
        while (true) {
            List<SourceRecord> batch = nextBatch(EmbeddedEngine.POLL);
            // Cut only at a record that is no change. A truncate carries the offset of its own end, so it would seem to
            // lie past the mark.
            int cut =
                    Iterables.indexOf(batch, record -> ChangeRecords.table(record) == null && mark.isReachedBy(record));
            if (cut >= 0) {
                write(batch.subList(0, cut), batch.get(cut).sourceOffset());
                unwritten = batch.subList(cut, batch.size());
                return;
            }
            writeWhole(batch);
        }
    }

    /** An instant for a snapshot, after all changes so far and before those to come. Call it right after {@link #catchUp}. */
    public long reserveInstant() {
        long instant = writer().times().reserve(serverMicros);
        owned.advance(position, instant, List.of());
        return instant;
    }

    private List<SourceRecord> nextBatch(Duration patience) throws Exception {
        // A poll lets the source discard the previous batch, so all of that must be written first.
        List<SourceRecord> batch = unwritten.isEmpty() ? running().engine().poll(patience) : unwritten;
        unwritten = List.of();
        // Fails if the lock is lost, or the model has changed the source.
        requests.current().importsOf(database.source());
        if (nextSlotLag.passed()) {
            owned.noteSlotLag(database.heldBackBytes());
            nextSlotLag = Deadline.in(SLOT_LAG_INTERVAL);
        }
        if (!batch.isEmpty()) {
            silence = Deadline.in(LONGEST_SILENCE);
        } else if (!patience.isZero() && silence.passed()) {
            throw new Refusal("The database's log has stopped answering.");
        }
        return batch;
    }

    private void writeWhole(List<SourceRecord> batch) throws Exception {
        if (!batch.isEmpty()) {
            write(batch, batch.get(batch.size() - 1).sourceOffset());
        }
    }

    private void write(List<SourceRecord> records, Map<String, ?> offset) throws Exception {
        running()
                .interpreter()
                .read(records, serverMicros + TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - askedNanos));
        writer().endBatch();
        LogPosition next = database.advance(position, offset);
        if (!next.equals(position)) {
            owned.advance(
                    next, writer().times().before(offset), running().engine().newSchemaHistory());
            position = next;
        }
        if (writer().hasLostTable()) {
            throw new SessionOutdated();
        }
        silence = Deadline.in(LONGEST_SILENCE);
    }

    private void askClock() throws SQLException {
        serverMicros = database.clock();
        askedNanos = System.nanoTime();
    }

    private Run running() {
        return Objects.requireNonNull(run);
    }

    /** Stops the engine. {@link #follow} starts another at the stored position. */
    @Override
    public void close() throws IOException {
        Run ended = run;
        run = null;
        unwritten = List.of();
        if (ended != null) {
            ended.engine().close();
        }
    }
}
