package dev.varve.importworker.staging;

import org.jdbi.v3.core.Handle;

/**
 * Keeps the rejects and rule errors that an {@code undo}, {@code retry} or {@code reprocess} takes away, until the
 * job's batch is loaded. If the load fails instead, they are put back: a reject may be the only copy of its row.
 */
public final class WithdrawnRejectStore {
    static final String REJECTS = "stg.withdrawn_reject";
    static final String RULE_ERRORS = "stg.withdrawn_rule_error";

    private static final String REJECT = "id, at, correction, " + RejectStore.COLUMNS;
    private static final String RULE_ERROR = "id, correction, " + RejectStore.RULE_COLUMNS;

    private WithdrawnRejectStore() {}

    /** Takes away those of the entity's rejects and rule errors that meet the two SQL conditions. */
    public static void withdraw(BatchWriter batch, String rejects, String ruleErrors) {
        String move = """
                WITH gone AS (DELETE FROM %1$s WHERE entity = ? AND %4$s RETURNING *)
                INSERT INTO %2$s (batch, %3$s) SELECT ?, %3$s FROM gone""";
        Handle transaction = batch.transaction();
        int entity = batch.entity().id();
        transaction.execute(move.formatted("stg.reject", REJECTS, REJECT, rejects), entity, batch.number());
        transaction.execute(
                move.formatted("cls.rule_error", RULE_ERRORS, RULE_ERROR, ruleErrors), entity, batch.number());
    }

    /**
     * For a batch that is voided: deletes what its job has added, and puts back what it has withdrawn. An event's
     * reject stays away if its import was removed meanwhile, or if its stream has mapped the event anew.
     */
    public static void restore(Handle transaction, int entity, long batch, long job) {
        transaction.execute("""
                DELETE FROM stg.reject WHERE entity = %1$d AND correction = %3$d;
                DELETE FROM cls.rule_error WHERE entity = %1$d AND correction = %3$d;

                WITH back AS (DELETE FROM stg.withdrawn_reject WHERE entity = %1$d AND batch = %2$d RETURNING *)
                INSERT INTO stg.reject (%4$s) OVERRIDING SYSTEM VALUE
                SELECT %4$s FROM back
                WHERE NOT EXISTS (SELECT FROM stg.reject r WHERE r.lane = back.lane AND r.position = back.position);

                WITH back AS (DELETE FROM stg.withdrawn_rule_error WHERE entity = %1$d AND batch = %2$d RETURNING *)
                INSERT INTO cls.rule_error (%5$s) OVERRIDING SYSTEM VALUE
                SELECT %5$s FROM back
                WHERE NOT EXISTS (SELECT FROM cls.rule_error e WHERE e.job = back.job AND e.position = back.position)""".formatted(entity, batch, job, REJECT, RULE_ERROR));
    }

    /** Deletes for good what the batches that are loaded have withdrawn. */
    static void discardLoaded(Handle transaction) {
        transaction.execute("""
                DELETE FROM stg.withdrawn_reject w USING cor.loaded_batches l
                WHERE l.entity = w.entity AND w.batch <= l.loaded_batch;
                DELETE FROM stg.withdrawn_rule_error w USING cor.loaded_batches l
                WHERE l.entity = w.entity AND w.batch <= l.loaded_batch""");
    }
}
