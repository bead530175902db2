package dev.varve.mapping.reading;

import com.google.common.collect.Lists;
import dev.varve.fold.memory.MemoryBudget;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Joins the versions of a {@link ReadingImport}'s inputs over time. At each instant, the rows that it gives are those that SQL's
 * joins would give over the versions that are valid then.
 */
public final class VersionJoin {
    private static final int ROW_BYTES = 100;

    private final ReadingImport reading;
    private final Inputs inputs;
    private final MemoryBudget budget;

    /** For each side, the keys that have been looked up, and their versions. */
    private final List<Set<String>> keys = new ArrayList<>();

    private final List<List<InputVersion>> versions = new ArrayList<>();

    private VersionJoin(ReadingImport reading, Inputs inputs, MemoryBudget budget) {
        this.reading = reading;
        this.inputs = inputs;
        this.budget = budget;
        for (int side = 0; side < reading.inputs().size(); side++) {
            keys.add(new HashSet<>());
            versions.add(new ArrayList<>());
        }
    }

    /** All rows, of all times, that have one of those {@linkplain JoinedVersions#root roots}. */
    public static List<JoinedVersions> rowsOf(
            Collection<InputKey> roots, ReadingImport reading, Inputs inputs, MemoryBudget budget) {
        VersionJoin join = new VersionJoin(reading, inputs, budget);
        join.readAround(roots);
        List<JoinedVersions> rows = new ArrayList<>();
        join.versions.get(0).forEach(version -> rows.add(join.alone(0, version, version.from(), version.to())));
        List<JoinedVersions> joined = rows;
        for (ReadingImport.Join next : reading.joins()) {
            joined = join.join(joined, next);
        }
        Set<InputKey> wanted = new HashSet<>(roots);
        return joined.stream().filter(row -> wanted.contains(row.root())).toList();
    }

    /**
     * Reads the roots and all keys that decide their rows. A root of a full join has a row only while it is nobody's
     * partner, so the keys to its left are read first, and then the partners of all these.
     */
    private void readAround(Collection<InputKey> roots) {
        for (int side : reading.rootSides()) {
            read(
                    side,
                    roots.stream()
                            .filter(root -> root.side() == side)
                            .map(InputKey::key)
                            .toList());
        }
        Lists.reverse(reading.joins()).forEach(join -> readPartners(join.right(), join.left()));
        reading.joins().forEach(join -> readPartners(join.left(), join.right()));
    }

    private void readPartners(ReadingImport.JoinEnd known, ReadingImport.JoinEnd other) {
        Set<String> values = new HashSet<>();
        for (InputVersion version : versions.get(known.side())) {
            String value = known.valueOf(version);
            if (value != null) {
                values.add(value);
            }
        }
        read(other.side(), other.isKey() || values.isEmpty() ? values : inputs.keysWith(other, values, budget));
    }

    private void read(int side, Collection<String> wanted) {
        List<String> unread = wanted.stream().filter(keys.get(side)::add).toList();
        if (!unread.isEmpty()) {
            versions.get(side).addAll(inputs.versions(side, unread, budget));
        }
    }

    private List<JoinedVersions> join(List<JoinedVersions> rows, ReadingImport.Join join) {
        int side = join.right().side();
        List<Partner> all = versions.get(side).stream()
                .sorted(Comparator.comparingLong(InputVersion::from))
                .map(Partner::new)
                .toList();
        Map<String, Partners> byValue = new HashMap<>();
        for (Partner partner : all) {
            String value = join.right().valueOf(partner.version);
            if (value != null) {
                byValue.computeIfAbsent(value, unused -> new Partners()).add(partner);
            }
        }
        List<JoinedVersions> joined = new ArrayList<>(rows.size());
        rows.sort(Comparator.comparingLong(JoinedVersions::from));
        for (JoinedVersions row : rows) {
            InputVersion left = row.sides()[join.left().side()];
            Partners partners = left == null ? null : byValue.get(join.left().valueOf(left));
            long unmatchedFrom = row.from();
            for (Partner partner : partners == null ? List.<Partner>of() : partners.during(row)) {
                long from = Math.max(row.from(), partner.version.from());
                long to = Math.min(row.to(), partner.version.to());
                add(joined, row.with(side, partner.version, from, to));
                if (!join.inner() && unmatchedFrom < from) {
                    add(joined, row.with(side, null, unmatchedFrom, from));
                }
                if (join.full() && partner.unmatchedFrom < from) {
                    add(joined, alone(side, partner.version, partner.unmatchedFrom, from));
                }
                unmatchedFrom = Math.max(unmatchedFrom, to);
                partner.unmatchedFrom = Math.max(partner.unmatchedFrom, to);
            }
            if (!join.inner() && unmatchedFrom < row.to()) {
                add(joined, row.with(side, null, unmatchedFrom, row.to()));
            }
        }
        for (Partner partner : all) {
            if (join.full() && partner.unmatchedFrom < partner.version.to()) {
                add(joined, alone(side, partner.version, partner.unmatchedFrom, partner.version.to()));
            }
        }
        return joined;
    }

    private void add(List<JoinedVersions> rows, JoinedVersions row) {
        budget.spend(ROW_BYTES);
        rows.add(row);
    }

    private JoinedVersions alone(int side, InputVersion version, long from, long to) {
        @Nullable InputVersion[] sides = new InputVersion[versions.size()];
        sides[side] = version;
        return new JoinedVersions(sides, from, to);
    }

    /** A version on a join's right side. Rows meet it in the order of their starts. */
    private static final class Partner {
        private final InputVersion version;

        /** The end of the last span in which a row has matched it. */
        private long unmatchedFrom;

        Partner(InputVersion version) {
            this.version = version;
            this.unmatchedFrom = version.from();
        }
    }

    /** The versions that have one join value, in the order of their starts. */
    private static final class Partners {
        private final List<Partner> all = new ArrayList<>(2);

        /** Those before this one have ended. That keeps the join of two long histories from taking quadratic time. */
        private int firstOpen;

        void add(Partner partner) {
            all.add(partner);
        }

        /** Those that overlap the row. Rows must come in the order of their starts. */
        List<Partner> during(JoinedVersions row) {
            while (firstOpen < all.size() && all.get(firstOpen).version.to() <= row.from()) {
                firstOpen++;
            }
            List<Partner> found = new ArrayList<>(2);
            for (int i = firstOpen; i < all.size() && all.get(i).version.from() < row.to(); i++) {
                if (all.get(i).version.to() > row.from()) {
                    found.add(all.get(i));
                }
            }
            return found;
        }
    }
}
