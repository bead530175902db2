package dev.varve.importworker.file.export;

import com.google.common.collect.Iterables;
import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation.Kind;
import dev.varve.model.Import;
import dev.varve.model.value.Times;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Queries for the keys that an import held at a file's own time: those of its last {@code clear} up to then, and those
 * that other loads have brought since.
 */
final class HeldKeyStore {
    private static final String STATED = "kind IN (%d, %d)".formatted(Kind.STATED.code(), Kind.ADOPTED.code());

    private final ExportStore chain;
    private final String observations;
    private final FileBatchWriter.Spec file;
    private final @Nullable FileJob lastClear;

    /** The last clear and the jobs after it. Those after the file count too, since their rows may have earlier times. */
    private final List<FileJob> sinceClear;

    HeldKeyStore(ExportStore chain, String observations, FileBatchWriter.Spec file) {
        this.chain = chain;
        this.observations = observations;
        this.file = file;
        List<FileJob> jobs = chain.liveJobs();
        this.lastClear = Iterables.getLast(
                jobs.stream()
                        .filter(job -> job.clear() && job.time() <= file.micros())
                        .toList(),
                null);
        this.sinceClear = lastClear == null ? jobs : jobs.subList(jobs.indexOf(lastClear), jobs.size());
    }

    boolean isEmpty() {
        return sinceClear.isEmpty();
    }

    /** Whether the {@link #candidates} are just the keys of that job's file. */
    boolean comeOnlyFrom(FileJob job) {
        return sinceClear.equals(List.of(job)) && job.time() <= file.micros();
    }

    /** Each held key once, and with them any that a file only had in a rejected row or under {@code mode: update}. */
    String candidates() {
        List<FileJob> upToFile =
                sinceClear.stream().filter(job -> job.time() <= file.micros()).toList();
        String atTimeOfJob =
                lastClear == null ? "micros IS NULL" : "(micros IS NULL OR batch = " + lastClear.batch() + ")";
        return "SELECT DISTINCT key FROM (%s%s) held"
                .formatted(chain.keysOf(upToFile, ExportStore.IN_FILE + " AND " + atTimeOfJob), datedRows());
    }

    /** The candidates without those that nothing has ever brought into the entity. It reads much more of staging. */
    String confirmed() {
        List<FileJob> inserting = chain.liveJobs().stream()
                .filter(job -> job.mode() != Import.Mode.UPDATE)
                .toList();
        return "%s INTERSECT (%s UNION ALL SELECT key FROM %s WHERE import_id <> %d AND %s)"
                .formatted(candidates(), chain.keysOf(inserting, STATED), observations, file.importId(), STATED);
    }

    /** Adds the keys of rows with times of their own, unless an adopted table has deleted them by the file's time. */
    private String datedRows() {
        List<FileJob> unchained =
                sinceClear.stream().filter(job -> !job.chained()).toList();
        if (unchained.isEmpty()) {
            return "";
        }
        return """
                 UNION ALL
                SELECT key FROM (SELECT DISTINCT ON (key) key, kind FROM %s
                                 WHERE batch = ANY(%s) AND micros > %d AND micros <= %d
                                 ORDER BY key, micros DESC, kind = %d DESC) latest
                WHERE %s""".formatted(
                        observations,
                        ExportStore.batches(unchained.stream()),
                        lastClear == null ? Times.BEGIN : lastClear.time(),
                        file.micros(),
                        Kind.DELETED.code(),
                        STATED);
    }
}
