package dev.varve.e2e.simulation.oracle;

import dev.varve.e2e.simulation.script.Days;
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

/**
 * Compares the tables with the oracle's. It remembers the round before, so it also finds surrogate keys that changed or
 * were used again, and rows that were written without need.
 */
public final class TableChecker {
    /**
     * What has happened to a table since the last check. In a series of transactions a version may be removed and come back with a
     * new surrogate key, so fewer rules can be checked.
     */
    public enum Gap {
        ONE_LOAD,
        ONE_MIGRATION,
        SERIES
    }

    private record MatchedRow(ExpectedVersion version, ActualRow row) {}

    private final Map<String, Map<Long, List<MatchedRow>>> last = new HashMap<>();
    private final Map<String, Long> highest = new HashMap<>();

    public List<String> faults(
            Map<String, Map<Long, List<ExpectedVersion>>> expected,
            Map<String, Map<Long, List<ActualRow>>> actual,
            Function<String, Gap> gaps) {
        List<String> faults = new ArrayList<>();
        expected.forEach((entity, versions) -> compareCounts(entity, versions, actual.get(entity), faults));
        if (!faults.isEmpty()) {
            return faults;
        }
        expected.forEach((entity, versions) -> {
            Gap gap = gaps.apply(entity);
            Map<Long, List<MatchedRow>> table = new TreeMap<>();
            versions.forEach((key, history) -> {
                List<ActualRow> rows = actual.get(entity).get(key);
                List<MatchedRow> now = IntStream.range(0, rows.size())
                        .mapToObj(i -> new MatchedRow(history.get(i), rows.get(i)))
                        .toList();
                List<MatchedRow> before = last.getOrDefault(entity, Map.of()).getOrDefault(key, List.of());
                Stream.of(
                                now.stream().flatMap(matched -> differences(matched, actual)),
                                now.stream()
                                        .flatMap(matched -> reuse(matched, before, highest.getOrDefault(entity, 0L))),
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
                    .forEach(matched -> highest.merge(entity, matched.row().sk(), Math::max));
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

    private static Stream<String> differences(MatchedRow matched, Map<String, Map<Long, List<ActualRow>>> actual) {
        Map<String, @Nullable String> expected = new TreeMap<>(matched.version().columns());
        matched.version()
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
        Map<String, @Nullable String> found = matched.row().columns();
        if (!expected.keySet().equals(found.keySet())) {
            return Stream.of("has the columns " + found.keySet() + ", not " + expected.keySet());
        }
        return expected.keySet().stream()
                .filter(column -> !Objects.equals(expected.get(column), found.get(column)))
                .map(column -> "the version of day %d has %s = %s, not %s"
                        .formatted(
                                Days.of(matched.version().since()), column, found.get(column), expected.get(column)));
    }

    private static Stream<String> reuse(MatchedRow matched, List<MatchedRow> before, long highest) {
        long sk = matched.row().sk();
        return sk <= highest && find(before, sk).isEmpty()
                ? Stream.of("reuses the surrogate key " + sk)
                : Stream.empty();
    }

    /**
     * A version with the same start and content must keep its surrogate key. So must one of which only the start or only
     * the content has changed, unless the new version has taken over the key of another stored row.
     */
    private static Stream<String> lostKey(MatchedRow old, List<MatchedRow> before, List<MatchedRow> now, Gap gap) {
        ExpectedVersion was = old.version();
        MatchedRow first = now.get(0);
        // A first version reaches back to 1900. So it may keep its key wherever it starts: the earlier part does if it
        // is
        // split, and so it may if the next version is merged with it.
        boolean firstStays = first.row().sk() == before.get(0).row().sk()
                && (gap == Gap.ONE_MIGRATION
                        || first.version()
                                .content()
                                .equals(before.get(0).version().content()));
        if (firstStays && old.equals(before.get(0))) {
            return Stream.empty();
        }
        boolean gone = find(now, old.row().sk()).isEmpty();
        return now.stream()
                .skip(firstStays ? 1 : 0)
                .filter(matched -> matched.row().sk() != old.row().sk())
                .filter(matched -> {
                    ExpectedVersion is = matched.version();
                    boolean sameStart = is.since().equals(was.since());
                    boolean sameContent =
                            gap == Gap.ONE_MIGRATION ? sameStart : is.content().equals(was.content());
                    boolean overlaps =
                            is.since().isBefore(was.until()) && was.since().isBefore(is.until());
                    boolean newKey = find(before, matched.row().sk()).isEmpty();
                    return (sameStart && sameContent) || (gone && newKey && (sameStart || (sameContent && overlaps)));
                })
                .map(matched -> "the version of day %d had the surrogate key %d, and has %d"
                        .formatted(
                                Days.of(was.since()),
                                old.row().sk(),
                                matched.row().sk()));
    }

    private static Stream<String> rewrite(MatchedRow old, List<MatchedRow> now) {
        return find(now, old.row().sk()).stream()
                .filter(row -> row.stored().equals(old.row().stored())
                        && !row.writer().equals(old.row().writer()))
                .map(row -> "the row " + row.sk() + " was written, and is as it was");
    }

    private static Optional<ActualRow> find(List<MatchedRow> history, long sk) {
        return history.stream()
                .map(MatchedRow::row)
                .filter(row -> row.sk() == sk)
                .findFirst();
    }

    private static String lines(Stream<?> items) {
        return items.map(item -> "\n    " + item).collect(Collectors.joining());
    }
}
