package dev.varve.platform.outbox;

import dev.varve.platform.failure.Retry;
import dev.varve.platform.kafka.MessageDeserializer;
import dev.varve.platform.kafka.UnreadableRecords;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.Message;
import dev.varve.protocol.message.Topic;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.jdbi.v3.core.Jdbi;

/**
 * What a channel receives from a topic that an {@link Outbox} sends to. Any text of a message may quote users' values,
 * and Kafka can't erase a single record. So the message stays in its sender's outbox, and the topic gets a reference.
 */
public sealed interface OutboxRecord {
    /**
     * The message that this record stands for, or nothing if there is no work to do for it. This may read the
     * database and wait out an outage, so call it from a {@code @Blocking} method.
     *
     * @param type the kind of message that the topic carries
     * @param failJob is called if this version of Varve can't read the message, so that its job doesn't stay open
     */
    <T extends Message> Optional<T> fetch(Jdbi database, Class<T> type, JobFailer failJob) throws InterruptedException;

    /** Ends a job with a report of its failure. */
    @FunctionalInterface
    interface JobFailer {
        void fail(JobReport failure) throws Exception;
    }

    /** It counts only while the outbox holds its message: not once the job has ended, nor after a restore. */
    record Reference(Topic topic, OutboxTable outbox, UUID id) implements OutboxRecord {
        @Override
        public <T extends Message> Optional<T> fetch(Jdbi database, Class<T> type, JobFailer failJob)
                throws InterruptedException {
            AtomicReference<Optional<Message>> message = new AtomicReference<>(Optional.empty());
            Retry.untilDone("fetching a message of " + topic.kafkaName(), () -> message.set(read(database, failJob)));
            return Objects.requireNonNull(message.get()).map(type::cast);
        }

        private Optional<Message> read(Jdbi database, JobFailer failJob) throws Exception {
            OutboxTable.StoredMessage stored = database.withHandle(handle -> outbox.find(handle, topic, id))
                    .orElse(null);
            if (stored == null) {
                return Optional.empty();
            }
            Optional<Message> message =
                    UnreadableRecords.tryDecode(topic, () -> MessageDeserializer.read(topic, stored.payload()));
            if (message.isEmpty()) {
                failJob.fail(JobReport.of(
                        stored.job(),
                        JobState.FAILED,
                        "A service could not understand this job's message on " + topic.kafkaName() + ". Upgrade all"
                                + " services to the same version of Varve, and run the command again."));
            }
            return message;
        }
    }

    /**
     * A report of progress, which is sent without an outbox, or any message that the first release left on the topic.
     * The latter is ignored: if it still matters, its outbox sends a reference to it at the next start.
     */
    record WholeMessage(Message message) implements OutboxRecord {
        @Override
        public <T extends Message> Optional<T> fetch(Jdbi database, Class<T> type, JobFailer failJob) {
            return Optional.of(type.cast(message)).filter(Message::needsNoOutbox);
        }
    }
}
