package dev.varve.modelservice.console.history;

import dev.varve.model.Scd;
import dev.varve.modelservice.console.ValueGrid;
import dev.varve.protocol.api.CorrectedPeriod;
import dev.varve.protocol.api.History;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happened to a key at one instant: a version started, or values were changed in place.
 *
 * @param number of the version that starts, or in which the values were changed
 * @param time when it happened; for a first version, when the key was first observed
 * @param span how long the version held, or that it is yet to come
 * @param origin null where a parent's new version started it
 * @param version null where no version starts
 */
public record TimelineEntry(
        int number,
        String title,
        String time,
        String span,
        boolean future,
        History.@Nullable Origin origin,
        List<Change> changes,
        @Nullable StartedVersion version) {
    /**
     * A row of the table.
     *
     * @param versioned false for the one row of an entity that keeps no history
     * @param corrections those that give it a value
     */
    public record StartedVersion(
            long surrogateKey,
            boolean versioned,
            boolean current,
            boolean deleted,
            List<CorrectedPeriod> corrections,
            List<Value> values) {}

    /** A value, or a parent's key and name with a remark on which of its versions is meant. */
    public record Shown(ValueGrid.Cell cell, @Nullable String remark) {}

    /**
     * One of a version's values.
     *
     * @param scd null for SCD2
     * @param origin null where no observation stated it; {@code otherwise} then explains the value
     */
    public record Value(
            String name, @Nullable Scd scd, Shown shown, History.@Nullable Origin origin, String otherwise) {}

    /**
     * One value's change.
     *
     * @param kind says how it differs from a change between two versions; null if it doesn't
     * @param before null if the property had not been stated
     * @param part null for short values
     * @param origin null if it is that of the entry
     * @param beforeOrigin what gave a value that was overwritten
     */
    public record Change(
            String name,
            @Nullable String kind,
            @Nullable Shown before,
            Shown after,
            @Nullable ChangedPart part,
            History.@Nullable Origin origin,
            History.@Nullable Origin beforeOrigin) {}

    /** Its id in the page. An entry that starts no version is told by its time. */
    public String anchor() {
        return version != null ? "version-" + number : "amended-" + time.replaceAll("\\D", "");
    }

    /** Its CSS classes. */
    public String tone() {
        if (version == null) {
            return future ? "amended future" : "amended";
        }
        String tone = future ? "future" : version.deleted() ? "deleted" : version.current() ? "current" : "";
        return version.corrections().isEmpty() ? tone : "corrected " + tone;
    }
}
