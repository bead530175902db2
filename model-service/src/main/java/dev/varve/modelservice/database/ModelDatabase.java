package dev.varve.modelservice.database;

import dev.varve.model.json.Json;
import dev.varve.platform.database.Databases;
import dev.varve.platform.database.GrantStore;
import dev.varve.platform.job.StaleSessionReaper;
import dev.varve.platform.kafka.Bus;
import dev.varve.platform.outbox.Outbox;
import dev.varve.platform.outbox.OutboxRecord;
import dev.varve.protocol.message.Answer;
import dev.varve.protocol.message.Message;
import dev.varve.protocol.message.Topic;
import io.quarkus.agroal.DataSource;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jdbi.v3.core.Jdbi;

/** The model service's transactions and its outbox. Within a transaction, Jdbi and Hibernate share one connection. */
@Singleton
public class ModelDatabase {
    private final Jdbi jdbi;
    private final Outbox outbox;
    private final StaleSessionReaper reaper;
    private final Event<Queued> queued;

    record Queued() {}

    ModelDatabase(@DataSource("model") javax.sql.DataSource source, Bus bus, Event<Queued> queued) {
        this.jdbi = Databases.open(source);
        this.reaper = new StaleSessionReaper(jdbi);
        this.outbox = new Outbox(jdbi, "model", bus);
        this.queued = queued;
    }

    /** Reads go through this too: outside a transaction, Hibernate would answer from the request's cache. */
    public <T> T inTransaction(Callable<T> work) {
        return QuarkusTransaction.joiningExisting().call(work);
    }

    public void useTransaction(Runnable work) {
        QuarkusTransaction.joiningExisting().run(work);
    }

    /** See {@link Databases#now}. */
    public Instant now() {
        return jdbi.withHandle(Databases::now);
    }

    /** Sends a message about the job if the running transaction commits. */
    public void send(long job, Message message) {
        jdbi.useHandle(handle -> outbox.write(handle, message, job, null));
        queued.fire(new Queued());
    }

    /** An order may hold a key that its job erases, so it goes in the transaction that ends the job. */
    public void withdrawOrder(long job) {
        jdbi.useHandle(handle ->
                handle.execute("DELETE FROM model.outbox WHERE job = ? AND topic = ?", job, Topic.JOBS.kafkaName()));
    }

    /** Another service's message: see {@link OutboxRecord#fetch}. */
    public <T extends Message> Optional<T> fetch(OutboxRecord record, Class<T> type, OutboxRecord.JobFailer failJob)
            throws InterruptedException {
        return record.fetch(jdbi, type, failJob);
    }

    /** What an import worker has answered to that question. */
    public Optional<Answer> answer(String question) {
        return jdbi.withHandle(handle -> handle.select("SELECT payload FROM stg.answers WHERE question = ?", question)
                .mapTo(String.class)
                .findOne()
                .map(payload -> Json.read(payload, Answer.class)));
    }

    public Jdbi jdbi() {
        return jdbi;
    }

    public <T> T one(String sql, Class<T> type, Object... arguments) {
        return jdbi.withHandle(
                handle -> handle.select(sql, arguments).mapTo(type).one());
    }

    /** Another service's view can't be read until that service has made and granted it, as it starts. */
    public boolean canRead(String view) {
        return one("SELECT has_table_privilege(to_regclass(?), 'SELECT') IS TRUE", boolean.class, view);
    }

    void committed(@Observes(during = TransactionPhase.AFTER_SUCCESS) Queued event) {
        outbox.wake();
    }

    void start(@Observes StartupEvent event) throws InterruptedException {
        reaper.start();
        GrantStore.atStart(jdbi, "model");
        outbox.start();
    }

    void stop(@Observes ShutdownEvent event) {
        outbox.close();
        reaper.close();
    }
}
