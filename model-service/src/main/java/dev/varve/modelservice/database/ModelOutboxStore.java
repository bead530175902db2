package dev.varve.modelservice.database;

import dev.varve.platform.kafka.Bus;
import dev.varve.platform.outbox.Outbox;
import dev.varve.protocol.message.Message;
import dev.varve.protocol.message.Topic;
import jakarta.inject.Singleton;

/** The messages that the model service sends: orders for jobs, and model versions. See {@link Outbox}. */
@Singleton
public class ModelOutboxStore {
    private final ModelDatabase database;
    private final Outbox outbox;

    ModelOutboxStore(ModelDatabase database, Bus bus) {
        this.database = database;
        this.outbox = new Outbox(database.jdbi(), "model", bus);
    }

    /** Sends a message about the job once the running transaction commits. */
    public void send(long job, Message message) {
        database.jdbi().useHandle(transaction -> outbox.add(transaction, message, job, null));
    }

    /** Deletes a job's order. Call it in the transaction that ends the job, since the order may hold an erased key. */
    public void withdrawOrder(long job) {
        database.execute("DELETE FROM model.outbox WHERE job = ? AND topic = ?", job, Topic.JOBS.kafkaName());
    }

    void start() {
        outbox.start();
    }

    void close() {
        outbox.close();
    }
}
