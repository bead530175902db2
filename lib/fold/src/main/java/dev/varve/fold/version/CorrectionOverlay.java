package dev.varve.fold.version;

import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueText;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lays a key's corrections over the SCD2 values of the versions that its sources give. It cuts each version where a
 * correction starts or ends, and joins the neighbours that have become equal. Since it works on finished versions, all
 * that lies outside the corrections stays as it was, even a value that the sources filled in later.
 *
 * <p>Say that a key is in Oslo, and from July in Rome. With Rome from March until now, it is in Oslo, and from March in
 * Rome. With Bern for March alone, it is in Oslo, Bern, Oslo and Rome.
 */
final class CorrectionOverlay {
    private final int[] scd2;
    private final List<PeriodCorrection> corrections;
    private final NavigableSet<Long> cuts = new TreeSet<>(List.of(Times.END));
    private final Consumer<Version> use;

    /** The last version that was added, as the sources give it. */
    private @Nullable Version lastSaid;

    /** The last corrected version, which the next may still prolong. */
    private @Nullable Version open;

    /** {@code use} gets the corrected versions, each with values of its own. */
    CorrectionOverlay(int[] scd2, List<PeriodCorrection> corrections, Consumer<Version> use) {
        this.scd2 = scd2;
        this.corrections = corrections;
        this.use = use;
        corrections.forEach(correction -> Collections.addAll(cuts, correction.from(), correction.to()));
    }

    /** Takes the sources' next version. A deleted one is never cut: it has the values that hold at its start. */
    void add(Version said) {
        // Equal neighbours that no correction has made so are the rows of an adopted table, which stay apart.
        boolean apart = lastSaid != null && sameState(lastSaid, said);
        lastSaid = said;
        for (long from = said.from(); from < said.to(); ) {
            long to = said.deleted() ? said.to() : Math.min(said.to(), Objects.requireNonNull(cuts.higher(from)));
            @Nullable String[] values = said.values().clone();
            PeriodCorrection.layOver(values, scd2, from, corrections);
            boolean first = from == said.from();
            Version part = new Version(
                    from, to, first ? said.started() : from, said.deleted(), values, first ? said.cause() : null);
            if (open != null && !(first && apart) && sameState(open, part)) {
                open = open.until(to);
            } else {
                end();
                open = part;
            }
            from = to;
        }
    }

    /**
     * Hands on the open version. A first version that now ends before its key was first observed counts as started a
     * microsecond before its end, so that the key exists throughout the corrected period.
     */
    void end() {
        if (open != null) {
            long started = Math.min(open.started(), open.to() - 1);
            use.accept(new Version(open.from(), open.to(), started, open.deleted(), open.values(), open.cause()));
            open = null;
        }
    }

    private boolean sameState(Version one, Version other) {
        return one.deleted() == other.deleted()
                && Arrays.stream(scd2).allMatch(slot -> Objects.equals(value(one, slot), value(other, slot)));
    }

    private static @Nullable String value(Version version, int slot) {
        return ValueText.stated(version.values()[slot]) ? version.values()[slot] : null;
    }
}
