package dev.varve.importworker.file.export;

import dev.varve.files.column.RememberedForm;
import dev.varve.fold.observation.FileJob;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.platform.staging.StagingViewStore;
import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Stores the forms of dates and numbers that each load has proven. */
public final class ColumnFormTable {
    private ColumnFormTable() {}

    /** What the import's loads have proven, except the undone ones; each form once, and the latest first. */
    public static List<RememberedForm> read(Handle handle, int entity, int importId) {
        Long[] batches = StagingViewStore.latest(handle, entity).fileJobs().stream()
                .filter(job -> job.importId() == importId && !job.undone())
                .map(FileJob::batch)
                .toArray(Long[]::new);
        return handle.createQuery("""
                        SELECT subject, form, max(job) AS job FROM stg.column_form JOIN stg.file_job USING (entity, batch)
                        WHERE entity = :entity AND batch = ANY(:batches)
                        GROUP BY subject, form ORDER BY max(batch) DESC""")
                .bind("entity", entity)
                .bindArray("batches", Long.class, (Object[]) batches)
                .map((row, context) ->
                        new RememberedForm(row.getString("subject"), row.getString("form"), row.getLong("job")))
                .list();
    }

    /** Call it after the batch's row in {@code stg.file_job} is written. */
    public static void write(BatchWriter batch, Collection<RememberedForm> forms) {
        for (RememberedForm form : forms) {
            batch.transaction()
                    .execute(
                            "INSERT INTO stg.column_form (entity, batch, subject, form) VALUES (?, ?, ?, ?)",
                            batch.entity().id(),
                            batch.number(),
                            form.subject(),
                            form.name());
        }
    }
}
