package dev.varve.platform.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.varve.core.message.Json;
import dev.varve.core.message.Message;
import dev.varve.platform.kafka.Bus;
import dev.varve.platform.work.Retry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * Sends messages if and only if their transaction commits, in order and at least once. Each service has the table
 * {@code outbox (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, topic text, key text, payload text)}.
 */
public final class Outbox implements AutoCloseable {
    /** How often it looks for messages that a crashed replica left behind. */
    private static final int SWEEP_SECONDS = 5;

    private final Jdbi database;
    private final String table;
    private final Bus bus;
    private final Semaphore committed = new Semaphore(1);
    private final Thread relay;

    private record Entry(long id, String topic, String key, String payload) {}

    public Outbox(Jdbi database, String schema, Bus bus) {
        this.database = database;
        this.table = schema + ".outbox";
        this.bus = bus;
        this.relay = new ThreadFactoryBuilder()
                .setNameFormat(table)
                .setDaemon(true)
                .build()
                .newThread(this::relay);
    }

    public void start() {
        relay.start();
    }

    public void add(Handle transaction, Message message) {
        transaction.execute(
                "INSERT INTO " + table + " (topic, key, payload) VALUES (?, ?, ?)",
                message.topic().kafkaName(),
                message.key(),
                Json.write(message));
        transaction.afterCommit(this::wake);
    }

    /** To be called after a commit by whoever writes the table in another way than {@link #add}. */
    public void wake() {
        committed.release();
    }

    private void relay() {
        try {
            while (true) {
                if (committed.tryAcquire(SWEEP_SECONDS, TimeUnit.SECONDS)) {
                    committed.drainPermits();
                }
                Retry.untilDone("sending " + table, this::sendAll);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void sendAll() throws ExecutionException, InterruptedException {
        for (List<Entry> entries = oldest(); !entries.isEmpty(); entries = oldest()) {
            CompletableFuture.allOf(entries.stream()
                            .map(entry -> bus.send(
                                    entry.topic(), entry.key(), entry.payload().getBytes(UTF_8)))
                            .toArray(CompletableFuture<?>[]::new))
                    .get();
            List<Long> ids = entries.stream().map(Entry::id).toList();
            database.useHandle(handle -> handle.createUpdate("DELETE FROM " + table + " WHERE id = ANY(:ids)")
                    .bindArray("ids", Long.class, ids)
                    .execute());
        }
    }

    private List<Entry> oldest() {
        return database.withHandle(handle -> handle.createQuery(
                        "SELECT id, topic, key, payload FROM " + table + " ORDER BY id LIMIT 100")
                .map((row, context) -> new Entry(row.getLong(1), row.getString(2), row.getString(3), row.getString(4)))
                .list());
    }

    @Override
    public void close() {
        relay.interrupt();
    }
}
