package dev.varve.e2e.simulation.oracle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the tables from round to round, and names what is wrong with them. */
public final class TableChecker {
    /** What lies between two looks at the tables. Within a series, a version may go and come again. */
    public enum Gap {
        ONE_LOAD,
        ONE_MIGRATION,
        SERIES
    }

    private record Held(ExpectedVersion version, ActualRow row) {}

    private final Map<String, Map<Long, List<Held>>> last = new HashMap<>();
    private final Map<String, Long> highest = new HashMap<>();

    public List<String> faults(
            Map<String, Map<Long, List<ExpectedVersion>>> expected,
            Map<String, Map<Long, List<ActualRow>>> actual,
            Gap gap) {
        List<String> faults = new ArrayList<>();
        expected.forEach((entity, versions) -> compareCounts(entity, versions, actual.get(entity), faults));
        if (!faults.isEmpty()) {
            return faults;
        }
        expected.forEach((entity, versions) -> {
            Map<Long, List<Held>> table = new TreeMap<>();
            versions.forEach((key, history) -> {
                List<ActualRow> rows = actual.get(entity).get(key);
                List<Held> now = IntStream.range(0, rows.size())
                        .mapToObj(i -> new Held(history.get(i), rows.get(i)))
                        .toList();
                List<Held> before = last.getOrDefault(entity, Map.of()).getOrDefault(key, List.of());
                Stream.of(
                                now.stream().flatMap(held -> differences(held, actual)),
                                now.stream().flatMap(held -> reuse(held, before, highest.getOrDefault(entity, 0L))),
                                before.stream()
                                        .filter(unused -> gap != Gap.SERIES)
                                        .flatMap(old -> lostKey(old, before, now, gap)),
                                before.stream()
                                        .filter(unused -> gap == Gap.ONE_LOAD)
                                        .flatMap(old -> rewrite(old, now)))
                        .flatMap(Function.identity())
                        .forEach(fault -> faults.add(entity + " " + key + ": " + fault));
                table.put(key, now);
            });
            last.put(entity, table);
            table.values().stream()
                    .flatMap(List::stream)
                    .forEach(held -> highest.merge(entity, held.row().sk(), Math::max));
        });
        return faults;
    }

    private static void compareCounts(
            String entity,
            Map<Long, List<ExpectedVersion>> expected,
            Map<Long, List<ActualRow>> actual,
            List<String> faults) {
        Set<Long> keys = new TreeSet<>(expected.keySet());
        keys.addAll(actual.keySet());
        for (long key : keys) {
            List<ExpectedVersion> versions = expected.getOrDefault(key, List.of());
            List<ActualRow> rows = actual.getOrDefault(key, List.of());
            if (versions.size() != rows.size()) {
                faults.add("%s %d: has %d versions, not %d%n  expected%s%n  found%s"
                        .formatted(
                                entity,
                                key,
                                rows.size(),
                                versions.size(),
                                lines(versions.stream().map(ExpectedVersion::columns)),
                                lines(rows.stream().map(ActualRow::columns))));
            }
        }
    }

    private static Stream<String> differences(Held held, Map<String, Map<Long, List<ActualRow>>> actual) {
        Map<String, @Nullable String> expected = new TreeMap<>(held.version().columns());
        held.version()
                .references()
                .forEach((column, reference) -> expected.put(
                        column,
                        reference
                                .map(to -> actual.get(to.entity())
                                        .get(to.key())
                                        .get(to.index())
                                        .sk())
                                .orElse(-1L)
                                .toString()));
        Map<String, @Nullable String> found = held.row().columns();
        if (!expected.keySet().equals(found.keySet())) {
            return Stream.of("has the columns " + found.keySet() + ", not " + expected.keySet());
        }
        return expected.keySet().stream()
                .filter(column -> !Objects.equals(expected.get(column), found.get(column)))
                .map(column -> "the version of day %d has %s = %s, not %s"
                        .formatted(held.version().since(), column, found.get(column), expected.get(column)));
    }

    private static Stream<String> reuse(Held held, List<Held> before, long highest) {
        long sk = held.row().sk();
        return sk <= highest && find(before, sk).isEmpty()
                ? Stream.of("reuses the surrogate key " + sk)
                : Stream.empty();
    }

    /**
     * A version that is still there, with its start and content, keeps its key. So does one whose bounds or content
     * alone have changed, unless an older key has a claim to what it became.
     */
    private static Stream<String> lostKey(Held old, List<Held> before, List<Held> now, Gap gap) {
        ExpectedVersion was = old.version();
        Held first = now.get(0);
        if (old.equals(before.get(0))
                && first.row().sk() == old.row().sk()
                && first.version().content().equals(was.content())) {
            // A first version reaches back to 1900, and where it is split the earlier part keeps the key.
            return Stream.empty();
        }
        boolean gone = find(now, old.row().sk()).isEmpty();
        return now.stream()
                .filter(held -> held.row().sk() != old.row().sk())
                .filter(held -> {
                    ExpectedVersion is = held.version();
                    boolean sameStart = is.since() == was.since();
                    boolean sameContent =
                            gap == Gap.ONE_MIGRATION ? sameStart : is.content().equals(was.content());
                    boolean overlaps = is.since() < was.until() && was.since() < is.until();
                    boolean newKey = find(before, held.row().sk()).isEmpty();
                    return (sameStart && sameContent) || (gone && newKey && (sameStart || (sameContent && overlaps)));
                })
                .map(held -> "the version of day %d had the surrogate key %d, and has %d"
                        .formatted(was.since(), old.row().sk(), held.row().sk()));
    }

    private static Stream<String> rewrite(Held old, List<Held> now) {
        return find(now, old.row().sk()).stream()
                .filter(row -> row.stored().equals(old.row().stored())
                        && !row.writer().equals(old.row().writer()))
                .map(row -> "the row " + row.sk() + " was written, and is as it was");
    }

    private static Optional<ActualRow> find(List<Held> history, long sk) {
        return history.stream().map(Held::row).filter(row -> row.sk() == sk).findFirst();
    }

    private static String lines(Stream<?> items) {
        return items.map(item -> "\n    " + item).collect(Collectors.joining());
    }
}
