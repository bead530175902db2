package dev.varve.platform.outbox;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.varve.platform.concurrent.VitalThreads;
import dev.varve.platform.failure.Retry;
import dev.varve.platform.kafka.Bus;
import dev.varve.protocol.message.Message;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * Sends messages if and only if their transaction commits, in order and at least once.
 *
 * <p>A message stays in the service's table {@code outbox} until the queue has seen the end of its job or batch, and
 * is sent again at each start and each hour. The topic gets only {@linkplain OutboxRecord a reference} to it. So the
 * database decides which messages count, also after it was restored or Kafka has lost some.
 */
public final class Outbox implements AutoCloseable {
    /** How often it looks for messages that a crashed replica left behind. */
    private static final int SWEEP_SECONDS = 5;

    private static final int SENT_AT_ONCE = 100;
    private static final Duration RESEND_EVERY = Duration.ofHours(1);

    /** How long a shutdown waits for the last messages to go. What is left goes at the next start. */
    private static final Duration LAST_ROUND = Duration.ofSeconds(3);

    private final Jdbi database;
    private final OutboxTable table;
    private final int sentAtOnce;
    private final Bus bus;
    private final Semaphore committed = new Semaphore(0);
    private final Thread relay;
    private volatile boolean closing;

    public Outbox(Jdbi database, String schema, Bus bus) {
        this(database, schema, bus, SENT_AT_ONCE);
    }

    Outbox(Jdbi database, String schema, Bus bus, int sentAtOnce) {
        this.database = database;
        this.table = new OutboxTable(schema);
        this.bus = bus;
        this.sentAtOnce = sentAtOnce;
        this.relay = VitalThreads.newThread(table.name(), "the relay of " + table.name(), this::relay);
    }

    public void start() {
        relay.start();
    }

    /**
     * Adds a message, which is sent once the transaction commits. It is kept until the job has ended.
     *
     * @param batch if given, the message is kept only until the job has counted that batch, as a stream's job never
     * ends
     */
    public void add(Handle transaction, Message message, long job, @Nullable Long batch) {
        table.insert(transaction, message, job, batch);
        transaction.afterCommit(this::wake);
    }

    private void wake() {
        committed.release();
    }

    /** Deletes the messages that no one awaits any more. */
    public void prune(Handle handle) {
        table.prune(handle);
    }

    private void relay() throws InterruptedException {
        while (true) {
            Retry.untilDone("resending " + table.name(), () -> {
                database.useHandle(table::prune);
                database.useHandle(table::markAllUnsent);
            });
            Stopwatch sinceResend = Stopwatch.createStarted();
            while (sinceResend.elapsed().compareTo(RESEND_EVERY) < 0) {
                boolean lastRound = closing;
                Retry.untilDone("sending " + table.name(), () -> {
                    sendAll();
                    database.useHandle(table::prune);
                });
                if (lastRound) {
                    return;
                }
                if (committed.tryAcquire(SWEEP_SECONDS, TimeUnit.SECONDS)) {
                    committed.drainPermits();
                }
            }
        }
    }

    private void sendAll() throws ExecutionException, InterruptedException {
        while (true) {
            List<OutboxTable.Unsent> messages = database.withHandle(handle -> table.oldestUnsent(handle, sentAtOnce));
            if (messages.isEmpty()) {
                return;
            }
            CompletableFuture.allOf(messages.stream()
                            .map(message ->
                                    bus.send(message.topic(), message.key(), OutboxRecordFormat.write(table, message)))
                            .toArray(CompletableFuture<?>[]::new))
                    .get();
            database.useHandle(handle -> table.markSent(handle, messages));
        }
    }

    @Override
    public void close() {
        closing = true;
        wake();
        Uninterruptibles.joinUninterruptibly(relay, LAST_ROUND);
        relay.interrupt();
    }
}
