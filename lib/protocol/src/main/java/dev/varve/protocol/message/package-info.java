/**
 * What the services tell each other through Kafka.
 *
 * <p>Start with {@link Topic} and {@link Message}. A job goes out as an {@link Order}; the import worker answers with
 * {@link Staged}, and the job ends with a {@link LoadLog} or a {@link JobReport}. A {@link Question} asks about a
 * source without a job. The names of the records' components are the JSON's fields, and are stored in outboxes: don't
 * rename them.
 */
package dev.varve.protocol.message;
