package dev.varve.importworker.file.export;

import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation.Kind;
import dev.varve.importworker.spool.Spool;
import dev.varve.model.Import;
import dev.varve.model.value.Times;
import dev.varve.platform.database.CopyReader;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Counts the keys that an import held at a file's time: those of its last {@code clear} up to then, and those
 * that its other files have brought since.
 */
final class HeldKeyStore {
    private static final String STATED = "kind IN (%d, %d)".formatted(Kind.STATED.code(), Kind.ADOPTED.code());

    private static final String PASSING = ExportStore.IN_FILE + " AND kind <> " + Kind.FILTERED.code();

    private final ExportStore exports;
    private final FileJobSpec file;

    /** The import's jobs that are not undone, in the order in which they take effect. */
    private final List<FileJob> jobs;

    private final @Nullable FileJob lastClear;

    /** The last clear and the jobs after it. Jobs after the file count too, since their rows may have earlier times. */
    private final List<FileJob> sinceClear;

    /** How many keys the import held, and what the file has of them. */
    static final class Counts {
        private final Spool rows;
        private long held;
        private long missing;
        private long filtered;

        Counts(Spool rows) {
            this.rows = rows;
        }

        /** Counts a held key, given the number of its row in the file, or -1. */
        void add(int row) {
            held++;
            if (row < 0) {
                missing++;
            } else if (rows.isFiltered(row)) {
                filtered++;
            }
        }

        long held() {
            return held;
        }

        long missing() {
            return missing;
        }

        /** Those whose row is there, and now fails the import's {@code where}. */
        long filtered() {
            return filtered;
        }
    }

    HeldKeyStore(ExportStore exports, FileJobSpec file) {
        this.exports = exports;
        this.file = file;
        this.jobs = exports.allJobs().stream()
                .filter(job -> job.importId() == file.importId() && !job.undone())
                .sorted(Comparator.comparingLong(FileJob::time).thenComparingLong(FileJob::job))
                .toList();
        this.lastClear = jobs.stream()
                .filter(job -> job.clear() && job.time() <= file.micros())
                .reduce((earlier, later) -> later)
                .orElse(null);
        this.sinceClear = lastClear == null ? jobs : jobs.subList(jobs.indexOf(lastClear), jobs.size());
    }

    boolean isEmpty() {
        return sinceClear.isEmpty();
    }

    /** Whether the {@link #estimate} counts just the keys of that job's file. */
    boolean comeOnlyFrom(FileJob job) {
        return sinceClear.equals(List.of(job)) && job.time() <= file.micros();
    }

    /** Quick counts, which include keys that files had only in a rejected row or under {@code mode: update}. */
    Counts estimate(Spool rows) {
        return count(candidates(), rows);
    }

    /** The counts without the keys that nothing has ever brought into the entity. It reads much more of staging. */
    Counts exact(Spool rows) {
        List<FileJob> inserting =
                jobs.stream().filter(job -> job.mode() != Import.Mode.UPDATE).toList();
        String query = "%s INTERSECT (%s UNION ALL SELECT key FROM %s WHERE import_id <> %d AND %s)"
                .formatted(
                        candidates(),
                        exports.keysQuery(inserting, STATED),
                        exports.observations(),
                        file.importId(),
                        STATED);
        return count(query, rows);
    }

    private Counts count(String query, Spool rows) {
        Counts counts = new Counts(rows);
        try (CopyReader keys = new CopyReader(exports.transaction(), query)) {
            while (keys.next()) {
                counts.add(rows.find(Objects.requireNonNull(keys.bytea())));
            }
        }
        return counts;
    }

    private String candidates() {
        List<FileJob> upToFile =
                sinceClear.stream().filter(job -> job.time() <= file.micros()).toList();
        String atTimeOfJob =
                lastClear == null ? "micros IS NULL" : "(micros IS NULL OR batch = " + lastClear.batch() + ")";
        return "SELECT DISTINCT key FROM (%s%s) held"
                .formatted(exports.keysQuery(upToFile, PASSING + " AND " + atTimeOfJob), datedRows());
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
                                 ORDER BY key, micros DESC, kind = %d DESC, kind) latest
                WHERE %s""".formatted(
                        exports.observations(),
                        ExportStore.batches(unchained),
                        lastClear == null ? Times.BEGIN : lastClear.time(),
                        file.micros(),
                        Kind.DELETED.code(),
                        STATED);
    }
}
