package dev.varve.fold.version;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The history rules by brute force, sharing no code with the fold: it asks what is known of each property at each
 * instant, and starts a version where the answers differ.
 */
final class Oracle {
    /** Values by property index; one that is missing is not stated. No map at all is a delete. */
    record Fact(long time, Map<Integer, Optional<String>> values) {}

    /** A file with {@code clear}, whose fact is a delete where it lacks the key. */
    record Export(int importId, Fact fact) {}

    /** A user's values for a period, as in a {@link Fact}. */
    record Corrected(long from, long to, Map<Integer, Optional<String>> values) {}

    private record Row(long start, boolean deleted, List<String> values) {
        @Override
        public String toString() {
            return start + " " + deleted + " " + values;
        }
    }

    private final List<Fact> facts;
    private final int[] scd;

    /** Facts of one instant count in the order given. */
    Oracle(List<Fact> facts, int... scd) {
        this.facts = facts.stream().sorted(Comparator.comparingLong(Fact::time)).toList();
        this.scd = scd.clone();
    }

    /**
     * What full exports say together: the key is deleted while no import lists it. Removing the imports that list it
     * deletes it too, if one has dropped it and no further one has listed it since.
     *
     * @param exports those of one instant count in the order given
     * @param removals by import, each later than all exports
     */
    static List<Fact> ofExports(List<Export> exports, Map<Integer, Long> removals) {
        var facts = new ArrayList<Fact>();
        var listing = new HashSet<Integer>();
        boolean dropped = false;
        var byTime = new TreeMap<>(exports.stream()
                .collect(Collectors.groupingBy(export -> export.fact().time())));
        for (var instant : byTime.entrySet()) {
            var before = Set.copyOf(listing);
            for (Export export : instant.getValue()) {
                if (export.fact().values() == null) {
                    listing.remove(export.importId());
                } else {
                    listing.add(export.importId());
                    facts.add(export.fact());
                }
            }
            dropped = !listing.containsAll(before) || (dropped && before.containsAll(listing));
            if (listing.isEmpty()) {
                facts.add(new Fact(instant.getKey(), null));
            }
        }
        if (dropped && !listing.isEmpty() && removals.keySet().containsAll(listing)) {
            facts.add(new Fact(listing.stream().mapToLong(removals::get).max().orElseThrow(), null));
        }
        return facts;
    }

    /** Each version as "start deleted [values]". */
    List<String> versions() {
        return rows().stream().map(Row::toString).toList();
    }

    /** The same with corrections, of which the last wins. It asks for the row at every time from -1 to {@code last}. */
    List<String> versions(List<Corrected> corrections, long last) {
        List<Row> said = rows();
        var rows = new ArrayList<Row>();
        for (long time = -1; time <= last && !said.isEmpty(); time++) {
            int index = 0;
            while (index + 1 < said.size() && said.get(index + 1).start() <= time) {
                index++;
            }
            Row source = said.get(index);
            long asOf = !source.deleted() ? time : index == 0 ? -1 : source.start();
            var values = new ArrayList<>(source.values());
            for (Corrected correction : corrections) {
                correction.values().forEach((p, value) -> {
                    long at = scd[p] == 2 ? asOf : scd[p] == 1 ? last : -1;
                    if (correction.from() <= at && at < correction.to()) {
                        values.set(p, value.orElse(null));
                    }
                });
            }
            Row before = rows.isEmpty() ? null : rows.get(rows.size() - 1);
            if (before == null
                    || before.deleted() != source.deleted()
                    || !before.values().equals(values)) {
                rows.add(new Row(time, source.deleted(), values));
            }
        }
        if (!rows.isEmpty()) {
            long end = rows.size() > 1 ? rows.get(1).start() : Long.MAX_VALUE;
            rows.set(
                    0,
                    new Row(
                            Math.min(said.get(0).start(), end - 1),
                            rows.get(0).deleted(),
                            rows.get(0).values()));
        }
        return rows.stream().map(Row::toString).toList();
    }

    private List<Row> rows() {
        var instants = facts.stream()
                .map(Fact::time)
                .distinct()
                .filter(time -> upTo(time).stream().anyMatch(fact -> fact.values() != null))
                .toList();
        var starts = new ArrayList<Integer>();
        for (int i = 0; i < instants.size(); i++) {
            if (i == 0 || differ(instants.get(i - 1), instants.get(i))) {
                starts.add(i);
            }
        }
        var versions = new ArrayList<Row>();
        for (int v = 0; v < starts.size(); v++) {
            long last = instants.get((v + 1 < starts.size() ? starts.get(v + 1) : instants.size()) - 1);
            var values = new ArrayList<String>();
            for (int p = 0; p < scd.length; p++) {
                int property = p;
                long asOf = switch (scd[p]) {
                    case 0 ->
                        instants.stream()
                                .filter(time -> !stated(property, time).isEmpty())
                                .findFirst()
                                .orElse(last);
                    case 1 -> Long.MAX_VALUE;
                    default -> last;
                };
                values.add(value(p, asOf));
            }
            versions.add(new Row(instants.get(starts.get(v)), deleted(last), values));
        }
        return versions;
    }

    private boolean differ(long before, long now) {
        for (int p = 0; p < scd.length; p++) {
            if (scd[p] == 2 && !stated(p, before).isEmpty() && !Objects.equals(value(p, before), value(p, now))) {
                return true;
            }
        }
        return deleted(before) != deleted(now);
    }

    private boolean deleted(long time) {
        return upTo(time).get(upTo(time).size() - 1).values() == null;
    }

    private String value(int property, long time) {
        var stated = stated(property, time);
        return stated.isEmpty() ? null : stated.get(stated.size() - 1).orElse(null);
    }

    private List<Optional<String>> stated(int property, long time) {
        return upTo(time).stream()
                .filter(fact -> fact.values() != null && fact.values().containsKey(property))
                .map(fact -> fact.values().get(property))
                .toList();
    }

    private List<Fact> upTo(long time) {
        return facts.stream().filter(fact -> fact.time() <= time).toList();
    }
}
