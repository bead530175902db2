package dev.varve.platform.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.varve.model.json.Json;
import dev.varve.platform.concurrent.VitalThreads;
import dev.varve.platform.failure.Retry;
import dev.varve.platform.kafka.Bus;
import dev.varve.protocol.message.Message;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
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

    private static final Duration RESEND = Duration.ofHours(1);

    /** How long a shutdown waits for the last messages to go. What is left goes at the next start. */
    private static final Duration LAST_ROUND = Duration.ofSeconds(3);

    private final Jdbi database;
    private final String schema;
    private final String table;
    private final Bus bus;
    private final Semaphore committed = new Semaphore(0);
    private final Thread relay;
    private volatile boolean closing;

    private record Entry(long id, String topic, String key, String record) {}

    public Outbox(Jdbi database, String schema, Bus bus) {
        this.database = database;
        this.schema = schema;
        this.table = schema + ".outbox";
        this.bus = bus;
        this.relay = new ThreadFactoryBuilder()
                .setNameFormat(table)
                .setDaemon(true)
                .build()
                .newThread(VitalThreads.watched("the relay of " + table, this::relay));
    }

    public void start() {
        relay.start();
    }

    /** Keeps the message until the job has ended or, where a batch is given, has counted that batch. */
    public void add(Handle transaction, Message message, long job, @Nullable Long batch) {
        write(transaction, message, job, batch);
        transaction.afterCommit(this::wake);
    }

    /** As {@link #add}, in a transaction that Jdbi doesn't run. Its commit must be followed by {@link #wake}. */
    public void write(Handle transaction, Message message, long job, @Nullable Long batch) {
        transaction.execute(
                "INSERT INTO " + table + " (job, batch, topic, key, payload) VALUES (?, ?::bigint, ?, ?, ?)",
                job,
                batch,
                message.topic().kafkaName(),
                message.key(),
                Json.write(message));
    }

    public void wake() {
        committed.release();
    }

    private void relay() throws InterruptedException {
        while (true) {
            Retry.untilDone("resending " + table, () -> {
                database.useHandle(this::prune);
                database.useHandle(handle -> handle.execute("UPDATE " + table + " SET sent = false WHERE sent"));
            });
            Stopwatch round = Stopwatch.createStarted();
            while (round.elapsed().compareTo(RESEND) < 0) {
                boolean last = closing;
                Retry.untilDone("sending " + table, () -> {
                    sendAll();
                    database.useHandle(this::prune);
                });
                if (last) {
                    return;
                }
                if (committed.tryAcquire(SWEEP_SECONDS, TimeUnit.SECONDS)) {
                    committed.drainPermits();
                }
            }
        }
    }

    /** Deletes the messages that no one awaits any more. */
    public void prune(Handle handle) {
        // Before the first message, the model service may not have made its view yet.
        if (handle.select("SELECT EXISTS (SELECT FROM " + table + ")")
                .mapTo(boolean.class)
                .one()) {
            handle.execute("""
                        DELETE FROM %s o
                        WHERE sent AND NOT EXISTS (
                            SELECT FROM model.awaited_jobs j
                            WHERE j.id = o.job AND (o.batch IS NULL OR o.batch > j.last_batch))""".formatted(table));
        }
    }

    private void sendAll() throws ExecutionException, InterruptedException {
        for (List<Entry> entries = oldest(); !entries.isEmpty(); entries = oldest()) {
            CompletableFuture.allOf(entries.stream()
                            .map(entry -> bus.send(
                                    entry.topic(), entry.key(), entry.record().getBytes(UTF_8)))
                            .toArray(CompletableFuture<?>[]::new))
                    .get();
            List<Long> ids = entries.stream().map(Entry::id).toList();
            database.useHandle(
                    handle -> handle.createUpdate("UPDATE " + table + " SET sent = true WHERE id = ANY(:ids)")
                            .bindArray("ids", Long.class, ids)
                            .execute());
        }
    }

    private List<Entry> oldest() {
        return database.withHandle(handle -> handle.createQuery("SELECT id, topic, key, job, payload, reference FROM "
                        + table + " WHERE NOT sent ORDER BY id LIMIT 100")
                .map((row, context) -> new Entry(
                        row.getLong(1),
                        row.getString(2),
                        row.getString(3),
                        OutboxRecord.write(
                                row.getString(2),
                                row.getLong(4),
                                row.getString(5),
                                schema,
                                row.getObject(6, UUID.class))))
                .list());
    }

    @Override
    public void close() {
        closing = true;
        wake();
        Uninterruptibles.joinUninterruptibly(relay, LAST_ROUND);
        relay.interrupt();
    }
}
