package dev.varve.importworker.file.column;

import dev.varve.fold.observation.FileJob;
import dev.varve.importworker.file.export.ExportStore;
import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.platform.staging.StagingViewStore;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Stores the forms of dates and numbers that each load has taught its import. */
public final class ColumnFormTable {
    private ColumnFormTable() {}

    /** {@code subject} says whose form it is, and {@code job} is the load that taught it. */
    public record Lesson(String subject, String form, long job) {}

    /** What the import's loads have taught, except the undone ones; each lesson once, and the latest first. */
    public static List<Lesson> read(ScratchStore scratch, int entity, int importId) {
        Handle handle = scratch.handle();
        Stream<FileJob> teachers = StagingViewStore.latest(handle, entity).fileJobs().stream()
                .filter(job -> job.importId() == importId && !job.undone());
        return handle.select("""
                        SELECT subject, form, max(job) FROM stg.column_form JOIN stg.file_job USING (entity, batch)
                        WHERE entity = ? AND batch = ANY(%s)
                        GROUP BY subject, form ORDER BY max(batch) DESC""".formatted(ExportStore.batches(teachers)), entity)
                .map((row, context) -> new Lesson(row.getString(1), row.getString(2), row.getLong(3)))
                .list();
    }

    /** Call it after the batch's file is staged. */
    public static void write(BatchWriter batch, Collection<Lesson> lessons) {
        for (Lesson lesson : lessons) {
            batch.transaction()
                    .execute(
                            "INSERT INTO stg.column_form (entity, batch, subject, form) VALUES (?, ?, ?, ?)",
                            batch.entity().id(),
                            batch.number(),
                            lesson.subject(),
                            lesson.form());
        }
    }
}
