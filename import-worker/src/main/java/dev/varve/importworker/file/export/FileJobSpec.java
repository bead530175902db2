package dev.varve.importworker.file.export;

import dev.varve.fold.observation.FileJob;
import dev.varve.model.Import;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The settings with which one file is staged.
 *
 * @param micros the job's time
 * @param maxShrink the import's {@code max_shrink}, if it has one
 * @param dated whether the rows have times of their own
 */
public record FileJobSpec(
        long job,
        int importId,
        long micros,
        Import.Mode mode,
        boolean clear,
        boolean force,
        @Nullable BigDecimal maxShrink,
        boolean dated) {
    public FileJobSpec withoutClear() {
        return new FileJobSpec(job, importId, micros, mode, false, force, maxShrink, dated);
    }

    /** The job as the fold will see it. */
    FileJob stagedAs(long batch, boolean chained) {
        return new FileJob(batch, job, importId, micros, mode, clear, chained, false, false);
    }
}
