package dev.varve.importworker.capture;

import com.google.common.collect.Iterables;
import dev.varve.importworker.capture.CapturedTables.Table;
import dev.varve.importworker.capture.engine.Engine;
import dev.varve.importworker.capture.source.Cascade;
import dev.varve.importworker.capture.source.Position;
import dev.varve.importworker.capture.source.SourceDatabase;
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
final class LogStream implements AutoCloseable {
    /** An engine sends several heartbeats a second. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

    private static final Duration GAUGING_INTERVAL = Duration.ofSeconds(10);

    private final OwnedCapture owned;
    private final Demands demands;
    private final Source.Database source;
    private final SourceDatabase database;
    private final TopicWriter writer;
    private final ColumnFilter columns;
    private final PublicationWatch publication;

    private @Nullable Engine engine;
    private Map<String, String> settings = Map.of();
    private Position position;
    private LogWriter changes;

    /** The rest of a batch that was cut at a mark. */
    private List<SourceRecord> unwritten = List.of();

    private Deadline silence = Deadline.in(LONGEST_SILENCE);
    private Deadline nextGauging = Deadline.in(Duration.ZERO);

    /** The server's clock when it was last asked, and this machine's monotonic one then. */
    private long serverMicros;

    private long askedNanos;

    LogStream(
            OwnedCapture owned,
            Demands demands,
            Source.Database source,
            SourceDatabase database,
            TopicWriter writer,
            ColumnFilter columns,
            PublicationWatch publication) {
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
    void follow(Map<String, Table> streamed, Map<String, String> wantedSettings) throws Exception {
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
        engine = Engine.start(settings, position.offset(), owned.schemaHistory());
        silence = Deadline.in(LONGEST_SILENCE);
        while (unwritten.isEmpty()) {
            unwritten = nextBatch(Engine.POLL);
        }
    }

    LogWriter changes() {
        return changes;
    }

    /** Writes the next batch, if one comes in that time. */
    void read(Duration patience) throws Exception {
        List<SourceRecord> batch = nextBatch(patience);
        if (!batch.isEmpty()) {
            write(batch, batch.get(batch.size() - 1).sourceOffset());
        }
    }

    /** Writes all that was committed before this call, and stops between two transactions. */
    void catchUp() throws Exception {
        askClock();
        SourceDatabase.Mark mark = database.mark();
        while (true) {
            List<SourceRecord> batch = nextBatch(Engine.POLL);
            // A change's offset can't prove the mark reached: a truncate has that of its end, and would be cut off.
            int cut = Iterables.indexOf(batch, record -> Changes.table(record) == null && mark.isReachedBy(record));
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
    long reserveInstant() {
        long instant = changes.times().reserve(serverMicros);
        owned.advance(position, instant, List.of());
        return instant;
    }

    Position position() {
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
        Position next = database.advance(position, offset);
        if (!next.equals(position)) {
            owned.advance(
                    next,
                    changes.times().before(offset),
                    Objects.requireNonNull(engine).newSchemaHistory());
            position = next;
        }
        if (changes.hasLostTable()) {
            throw new Demands.Outdated();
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
        Engine running = engine;
        engine = null;
        unwritten = List.of();
        if (running != null) {
            running.close();
        }
    }
}
