package dev.varve.importworker.file.export;

import dev.varve.fold.observation.FileJob;
import dev.varve.importworker.spool.Spool;
import dev.varve.model.error.Refusal;
import dev.varve.model.error.Remedy;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a {@code clear} file that looks cut off, or like the export of something else: one without rows, one
 * with far fewer keys than its import held, and one that lacks most of those keys. Keys that another import
 * lists count too, although they would survive this file: they are lost as soon as that import drops them. A held key whose row now fails the
 * import's {@code where} is no sign of a cut, so it counts as in the file. Other filtered rows don't count.
 */
final class ClearGuard {
    /** An import with fewer keys may lose any share of them. */
    private static final int MANY_KEYS = 100;

    private static final BigDecimal DEFAULT_MAX_SHRINK = new BigDecimal("0.1");
    private static final BigDecimal HALF = new BigDecimal("0.5");

    private final FileJobSpec spec;
    private final HeldKeyStore heldKeys;
    private final Spool rows;
    private final long keylessRejects;
    private final BigDecimal maxShrink;

    /** What a refusal adds to "would delete" if another import has full exports too. */
    private final String unlessListed;

    ClearGuard(FileJobSpec spec, HeldKeyStore heldKeys, Spool rows, long keylessRejects, List<FileJob> jobs) {
        this.heldKeys = heldKeys;
        this.spec = spec;
        this.rows = rows;
        this.keylessRejects = keylessRejects;
        this.maxShrink = Objects.requireNonNullElse(spec.maxShrink(), DEFAULT_MAX_SHRINK);
        boolean otherExports =
                jobs.stream().anyMatch(job -> job.clear() && !job.undone() && job.importId() != spec.importId());
        this.unlessListed = otherExports ? " (a key stays as long as another import's export has it)" : "";
    }

    void check() {
        if (!applies()) {
            return;
        }
        if (rows.size() == 0) {
            throw new Refusal("The file has no rows, so loading it with clear would delete every key of its import"
                    + unlessListed + ". If that is meant, " + Remedy.FORCE + ".");
        }
        if (!heldKeys.isEmpty() && objection(heldKeys.estimate(rows)) != null) {
            confirm();
        }
    }

    /**
     * The same check, for a file that was just compared with that export. It reuses the comparison's counts if it
     * can.
     */
    void checkAfterComparing(FileJob export, HeldKeyStore.Counts counts) {
        if (!heldKeys.comeOnlyFrom(export)) {
            check();
        } else if (applies() && objection(counts) != null) {
            confirm();
        }
    }

    private boolean applies() {
        return spec.clear() && !spec.force();
    }

    /** The quick counts can include keys that the import never held, so only the exact, slow count may refuse a file. */
    private void confirm() {
        String objection = objection(heldKeys.exact(rows));
        if (objection != null) {
            throw new Refusal(objection);
        }
    }

    /** How many of the file's keys have only filtered rows. Their marks follow all other rows. */
    private int onlyFiltered() {
        int first = rows.size();
        while (first > 0 && rows.isFiltered(first - 1)) {
            first--;
        }
        return first == rows.size()
                ? 0
                : rows.size()
                        - first
                        - rows.laterCopies().get(first, rows.size()).cardinality();
    }

    /** Why the file is refused, or null if it passes. */
    private @Nullable String objection(HeldKeyStore.Counts counts) {
        long held = counts.held();
        long missing = counts.missing();
        if (held < MANY_KEYS) {
            return null;
        }
        long inFile = (spec.dated() ? rows.distinctKeys() : rows.size())
                - onlyFiltered()
                + counts.filtered()
                + keylessRejects;
        long fewer = Math.max(0, held - inFile);
        if (BigDecimal.valueOf(fewer).compareTo(maxShrink.multiply(BigDecimal.valueOf(held))) > 0) {
            return String.format(
                    Locale.ROOT,
                    "The file has %d keys, and its import held %d at the file's time. That is over %s%% fewer, which is"
                            + " what a cut-off export looks like; loading it with clear would delete %d keys%s. If the"
                            + " file is whole, " + Remedy.FORCE
                            + ". The import's `max_shrink` sets the share that passes.",
                    inFile,
                    held,
                    maxShrink.movePointRight(2).stripTrailingZeros().toPlainString(),
                    missing,
                    unlessListed);
        }
        // A max_shrink above a half allows the file to shrink that much, so those keys don't count as missing.
        long excused = maxShrink.compareTo(HALF) > 0 ? fewer : 0;
        if (2 * (missing - excused) > held - excused) {
            return String.format(
                    Locale.ROOT,
                    "Loading this file with clear would delete %d of the %d keys of its import%s, which is what a wrong"
                            + " or cut-off export looks like. If the file is right, " + Remedy.FORCE + ".",
                    missing,
                    held,
                    unlessListed);
        }
        return null;
    }
}
