package dev.varve.importworker.capture.engine;

import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import io.debezium.engine.spi.OffsetCommitPolicy;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.source.SourceRecord;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A running Debezium engine that is polled like a consumer, so that a capture does all its work on one thread. */
public final class EmbeddedEngine implements AutoCloseable {
    /** How long to wait for records when there is nothing else to do. */
    public static final Duration POLL = Duration.ofMillis(100);

    private static final Logger LOG = Logger.getLogger(EmbeddedEngine.class);

    private final SynchronousQueue<List<SourceRecord>> batches = new SynchronousQueue<>();
    private final Semaphore stored = new Semaphore(0);
    private final EngineMemory memory;
    private final DebeziumEngine<RecordChangeEvent<SourceRecord>> debezium;
    private final Thread thread;
    private volatile @Nullable Throwable failure;
    private volatile boolean failed;
    private boolean handedOut;

    /** Debezium has failed. The message may quote a row, so it is shown to users and kept out of the log. */
    public static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Stopped(Throwable cause) {
            super("Debezium stopped: " + Failures.cause(cause), cause);
        }
    }

    /**
     * Marks the place in Debezium's queue at which it failed on an event. Debezium reads on until it is stopped, and its
     * heartbeats would move the position past the lost event, so no batch is handed out from this one on.
     */
    public static final class FailureMarker extends SourceRecord {
        public FailureMarker(Map<String, ?> partition, Map<String, ?> offset) {
            super(partition, offset, "varve.notes", null, null);
        }
    }

    private EmbeddedEngine(Map<String, String> settings, EngineMemory memory) {
        Properties properties = new Properties();
        properties.putAll(settings);
        properties.putAll(memory.settings());
        this.memory = memory;
        this.debezium = DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
                .using(properties)
                .using(EmbeddedEngine.class.getClassLoader())
                .using(OffsetCommitPolicy.always())
                .using((success, message, error) -> failure = error)
                .notifying(this::handOver)
                .build();
        this.thread = new Thread(debezium, "debezium-" + settings.get("name"));
        thread.setDaemon(true);
    }

    /** Resumes at the offset, which is empty for a snapshot. */
    public static EmbeddedEngine start(
            Map<String, String> settings, Map<String, Object> offset, List<String> schemaHistory) {
        EmbeddedEngine engine = new EmbeddedEngine(settings, new EngineMemory(offset, schemaHistory));
        engine.memory.open();
        engine.thread.start();
        return engine;
    }

    public static boolean isHeartbeat(SourceRecord record) {
        return record.topic().startsWith("__debezium-heartbeat.");
    }

    /**
     * The next batch, or an empty one. Calling it confirms the previous batch, which the source may then discard, so
     * the caller must have stored that first.
     */
    public List<SourceRecord> poll(Duration patience) throws InterruptedException {
        if (handedOut) {
            stored.release();
        }
        List<SourceRecord> batch = batches.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
        handedOut = batch != null;
        if (batch == null && !thread.isAlive()) {
            Throwable cause = failure;
            throw cause == null ? new Refusal("Debezium stopped.") : new Stopped(cause);
        }
        return batch == null ? List.of() : batch;
    }

    /** The schema history that was added since the last call. It may be ahead of the records polled, never behind. */
    public List<String> newSchemaHistory() {
        return memory.takeNewSchemaHistory();
    }

    private void handOver(
            List<RecordChangeEvent<SourceRecord>> events,
            DebeziumEngine.RecordCommitter<RecordChangeEvent<SourceRecord>> committer)
            throws InterruptedException {
        failed |= events.stream().anyMatch(event -> event.record() instanceof FailureMarker);
        if (!events.isEmpty() && !failed) {
            batches.put(events.stream().map(RecordChangeEvent::record).toList());
            stored.acquire();
            committer.markProcessed(events.get(events.size() - 1));
            committer.markBatchFinished();
        }
    }

    @Override
    public void close() throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            while (thread.isAlive()) {
                try {
                    debezium.close();
                } catch (IllegalStateException e) {
                    LOG.trace("an engine can't be closed while it starts or stops", e);
                }
                thread.join(POLL.toMillis());
            }
        } catch (InterruptedException e) {
            interrupted = true;
        } finally {
            memory.close();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
