package dev.varve.mapping.reading;

import dev.varve.model.InputColumns.InputColumn;
import dev.varve.model.value.Times;
import org.jspecify.annotations.Nullable;

/**
 * One row of a {@link ReadingImport} before its mappings: versions that belong together for a span of time.
 *
 * @param sides the version of each side; null where the row has no partner
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
public record JoinedVersions(@Nullable InputVersion[] sides, long from, long to) {
    /** The key that the row starts from: that of side 0, unless a full join has kept a row without one. */
    public InputKey root() {
        for (int side = 0; ; side++) {
            InputVersion version = sides[side];
            if (version != null) {
                return new InputKey(side, version.key());
            }
        }
    }

    /** When the earliest of its keys was first observed. */
    public long firstObserved() {
        long earliest = Times.END;
        for (InputVersion version : sides) {
            earliest = version == null ? earliest : Math.min(earliest, version.firstObserved());
        }
        return earliest;
    }

    public @Nullable String valueOf(InputColumn column) {
        InputVersion version = sides[column.side()];
        return version == null ? null : version.values()[column.slot()];
    }

    /** The row from {@code start} to {@code end}, with that version on that side. */
    JoinedVersions with(int side, @Nullable InputVersion version, long start, long end) {
        @Nullable InputVersion[] more = sides.clone();
        more[side] = version;
        return new JoinedVersions(more, start, end);
    }
}
