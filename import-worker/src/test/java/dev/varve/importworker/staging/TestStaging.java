package dev.varve.importworker.staging;

import dev.varve.model.Model;
import dev.varve.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Staging on a database of its own, without Quarkus or Kafka. Nothing is sent or loaded: messages stay in
 * {@code stg.outbox}.
 */
public record TestStaging(StagingDatabase database, Staging staging) {
    /** Staging that follows the model. */
    public static TestStaging of(Model model) {
        StagingDatabase database = new StagingDatabase(
                TestDatabase.create(), (topic, key, value) -> CompletableFuture.completedFuture(null));
        database.jdbi().useTransaction(transaction -> new StagedEntityTable(transaction).follow(model));
        return new TestStaging(database, new Staging(database, new UnloadedBatches(database)));
    }

    /** Puts a job in the model service's queue. Only an open job can stage a batch, unless that is a stream's. */
    public void openJob(long id) {
        execute("""
                INSERT INTO model.job (
                    id, kind, state, dry_run, cancel_requested, last_batch, read, rejected, inserted, updated, removed,
                    repaired, unresolved, removed_keys, differences, warnings, created_by, created_at)
                VALUES (?, 'LOAD', 'RUNNING', false, false, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{}', '{}', 'test', now())""", id);
    }

    public void execute(String sql, Object... arguments) {
        database.jdbi().useHandle(handle -> handle.execute(sql, arguments));
    }

    /** Each row of the query as its columns' texts, separated by bars. */
    public List<String> rows(String query) {
        return database.jdbi()
                .withHandle(handle -> handle.select(query)
                        .map((row, context) -> {
                            List<String> columns = new ArrayList<>();
                            for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
                                columns.add(String.valueOf(row.getString(column)));
                            }
                            return String.join("|", columns);
                        })
                        .list());
    }
}
