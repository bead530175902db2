package dev.varve.fold.version;

import dev.varve.fold.observation.RowLayout;
import dev.varve.model.Relationship;
import dev.varve.model.Scd;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.Times;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One relationship of an entity: which parent key a version names, and which of that key's versions it refers to. */
public final class ParentReference {
    private final Relationship relationship;
    private final int[] via;
    private final boolean follows;
    private final boolean toItself;
    private final int effective;

    /** A parent key's versions: where each starts, rising, and its surrogate key. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Parent(long[] starts, long[] surrogateKeys) {}

    /** In the order of the entity's relationships, which is that of {@link TableRow#references}. */
    public static List<ParentReference> allOf(RowLayout layout) {
        return layout.entity().relationships().stream()
                .map(relationship -> new ParentReference(layout, relationship))
                .toList();
    }

    private ParentReference(RowLayout layout, Relationship relationship) {
        this.relationship = relationship;
        this.via = relationship.via().stream().mapToInt(layout::slot).toArray();
        this.follows = layout.entity().follows(relationship);
        this.toItself = relationship.to().equals(layout.entity().slug());
        String property = layout.entity().effective();
        this.effective = property == null ? -1 : layout.slot(property);
    }

    public Relationship relationship() {
        return relationship;
    }

    public boolean toItself() {
        return toItself;
    }

    /** The parent's business key; null if any part of it is null. */
    public @Nullable String parentKey(@Nullable String[] values) {
        if (via.length == 1) {
            return values[via[0]];
        }
        List<String> parts = new ArrayList<>(via.length);
        for (int slot : via) {
            String part = values[slot];
            if (part == null) {
                return null;
            }
            parts.add(part);
        }
        return KeyText.join(parts);
    }

    boolean follows() {
        return follows;
    }

    /** The surrogate key that a version refers to, given the first version of its key. */
    long resolve(Version version, Version first, Parent parent) {
        long time = version.started();
        if (effective >= 0) {
            String value = version.values()[effective];
            if (value == null) {
                return TableRow.UNKNOWN;
            }
            time = Times.micros(value);
        } else if (relationship.scd() != Scd.SCD2) {
            time = relationship.scd() == Scd.SCD0 ? first.started() : Times.END;
        }
        int found = Arrays.binarySearch(parent.starts(), time);
        return parent.surrogateKeys()[found >= 0 ? found : Math.max(0, -found - 2)];
    }
}
