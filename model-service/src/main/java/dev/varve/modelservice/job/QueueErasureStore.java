package dev.varve.modelservice.job;

import dev.varve.model.Model;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.database.ModelOutboxStore;
import dev.varve.modelservice.job.PendingMessageStore.PendingError;
import dev.varve.modelservice.queue.JobStatus;
import dev.varve.platform.erasure.KeyQuoteStore;
import dev.varve.platform.erasure.KeyQuotes;
import dev.varve.platform.erasure.PlannerStatisticsStore;
import dev.varve.protocol.message.LoadLog;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Removes what the queue says of an erased key, in the transaction that ends the {@code forget} job. That includes what
 * the workers have committed for other jobs and the queue has yet to receive, since Kafka may deliver that later.
 */
@Singleton
class QueueErasureStore {
    private final ModelOutboxStore outbox;
    private final ModelDatabase database;

    QueueErasureStore(ModelOutboxStore outbox, ModelDatabase database) {
        this.outbox = outbox;
        this.database = database;
    }

    void erase(Model model, int entity, long forget) {
        String note = "This text may have quoted a key that job " + forget + " erased, and went with it.";
        database.jdbi().useHandle(transaction -> {
            // The pending errors come first: one that arrives meanwhile is then found in its job.
            List<PendingError> pending = PendingMessageStore.errors(transaction);
            List<Integer> holders = withReaders(model, entity);
            for (int holder : holders) {
                replacePendingErrors(transaction, pending, "entity_id = " + holder, note);
                eraseErrors(transaction, holder, note);
            }
            KeyQuoteStore.ofJob(transaction, forget).ifPresent(key -> {
                holders.forEach(holder -> eraseQuotes(key, holder));
                eraseCauses(key, pending, otherWriters(model, entity));
            });
            outbox.withdrawOrder(forget);
            PlannerStatisticsStore.sharedTables(transaction, "model")
                    .forEach(table -> PlannerStatisticsStore.renew(transaction, table));
        });
    }

    /** The load logs of the entity's earlier batches that may not have arrived. Take them before {@link #erase}. */
    List<LoadLog> pendingLogsBefore(int entity, long batch) {
        return database.jdbi().withHandle(handle -> PendingMessageStore.logsBefore(handle, entity, batch));
    }

    /** The ids of the entity and of all that read it, directly or not. */
    private static List<Integer> withReaders(Model model, int entity) {
        List<Integer> ids = new ArrayList<>(List.of(entity));
        model.entity(entity).map(model.graph()::allReadersOf).orElse(List.of()).forEach(reader -> ids.add(reader.id()));
        return ids;
    }

    /** An error or a difference can hold a row's values without its key, so all those of the entity's jobs go. */
    private static void eraseErrors(Handle transaction, int entity, String note) {
        transaction.createUpdate("""
                        UPDATE model.job
                        SET error = CASE WHEN error IS NOT NULL THEN :note END,
                            differences = CASE WHEN differences = '{}' THEN differences ELSE ARRAY[:note] END
                        WHERE entity_id = :entity AND (error IS NOT NULL OR differences <> '{}')""").bind("note", note).bind("entity", entity).execute();
    }

    private static void eraseQuotes(KeyQuoteStore key, int entity) {
        String own = "entity_id = " + entity;
        // The warnings of an erasure quote no key, and must go on naming what it left.
        for (String warnings : List.of("warnings", "state_warnings")) {
            key.dropFrom("model.job", warnings, own + " AND kind <> 'FORGET'");
        }
        key.blankIn("model.job", "file", own);
        key.replaceCause("model.job", "detail", own + " AND kind = 'STREAM'");
        key.blankIn("model.job_step", "name", "job IN (SELECT id FROM model.job WHERE " + own + ")");
    }

    private static void eraseCauses(KeyQuoteStore key, List<PendingError> pending, String jobs) {
        List<PendingError> quoting = pending.stream()
                .filter(error -> key.quotes().foundIn(error.text()))
                .toList();
        replacePendingErrors(key.transaction(), quoting, jobs, KeyQuotes.ERASED_CAUSE);
        key.replaceCause("model.job", "error", jobs);
        key.replaceCause("model.job", "detail", "kind = 'STREAM' AND (" + jobs + ")");
    }

    /** A job that is given its error while it is open keeps that when it fails: see {@link JobStatus}. */
    private static void replacePendingErrors(
            Handle transaction, List<PendingError> errors, String jobs, String replacement) {
        transaction
                .createUpdate("""
                        UPDATE model.job SET error = :replacement
                        WHERE id = ANY(:ids) AND ended_at IS NULL AND kind <> 'STREAM' AND (%s)""".formatted(jobs))
                .bind("replacement", replacement)
                .bindArray(
                        "ids",
                        Long.class,
                        errors.stream().map(PendingError::job).toList())
                .execute();
    }

    /** The condition for the other jobs that write the entity's rows, and so may fail at its key: applies and ancestors' loads. */
    private static String otherWriters(Model model, int entity) {
        return model.graph().withAncestors(model.entity(entity).stream().toList()).stream()
                .filter(ancestor -> ancestor.id() != entity)
                .map(ancestor -> Integer.toString(ancestor.id()))
                .collect(Collectors.joining(",", "entity_id IS NULL OR entity_id = ANY('{", "}')"));
    }
}
