package dev.varve.e2e.simulation.oracle;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptReading;
import dev.varve.e2e.simulation.script.ScriptReading.JoinType;
import dev.varve.e2e.simulation.script.ScriptTerm.Input;
import dev.varve.e2e.simulation.script.ScriptType;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the states of the keys of an entity that reads entities. At each time at which any input changes, it joins the
 * whole inputs afresh, as a query over their valid versions would.
 */
final class JoinedStates {
    /** One key of an input, at one time. */
    private record InputRow(Map<String, @Nullable Object> values, LocalDateTime firstObserved) {}

    /** A row of each side so far, or null for a side that has no partner. */
    private record JoinedRow(List<@Nullable InputRow> sides) {
        @Nullable
        Object value(Input input) {
            InputRow row = sides.get(input.side());
            return row == null ? null : row.values().get(input.column());
        }

        JoinedRow plus(@Nullable InputRow partner) {
            List<@Nullable InputRow> longer = new ArrayList<>(sides);
            longer.add(partner);
            return new JoinedRow(longer);
        }
    }

    private final ScriptEntity reader;
    private final ScriptReading reading;
    private final Map<String, Map<Long, List<ExpectedVersion>>> tables;

    /** By time and by the reader's key, the rows that give that key from then on. Those without a key are under null. */
    private final NavigableMap<LocalDateTime, Map<Long, List<JoinedRow>>> rows = new TreeMap<>();

    /** {@code tables} must hold the reader's inputs. */
    JoinedStates(ScriptEntity reader, Map<String, Map<Long, List<ExpectedVersion>>> tables) {
        this.reader = reader;
        this.reading = reader.reading();
        this.tables = tables;
        Stream<LocalDateTime> changes = reading.inputs().stream()
                .flatMap(input -> tables.get(input).values().stream())
                .flatMap(versions -> versions.stream().skip(1))
                .map(ExpectedVersion::since);
        Stream.concat(Stream.of(Days.BEGINNING), changes).forEach(time -> rows.computeIfAbsent(time, this::rowsAt));
    }

    Set<Long> keys() {
        return rows.values().stream()
                .flatMap(byKey -> byKey.keySet().stream())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    /** The keys whose rows disagree at some time, and null if a row gives no key. */
    Set<@Nullable Long> rejectedKeys() {
        Set<@Nullable Long> keys = new HashSet<>();
        rows.values()
                .forEach(byKey -> byKey.forEach((key, given) -> {
                    if (key == null || (given.size() > 1 && mapped(given).size() > 1)) {
                        keys.add(key);
                    }
                }));
        return keys;
    }

    /** While a key's rows disagree, they are rejected, and the key stays as it was. */
    NavigableMap<LocalDateTime, KeyState> of(long key) {
        NavigableMap<LocalDateTime, KeyState> states = new TreeMap<>();
        Set<List<@Nullable String>> before = Set.of();
        for (LocalDateTime time : rows.keySet()) {
            List<JoinedRow> given = rowsOf(key, time);
            Set<List<@Nullable String>> now = mapped(given);
            if (now.size() == 1 && !now.equals(before)) {
                Map<String, @Nullable Object> values = new HashMap<>();
                reading.mappings().forEach((column, term) -> values.put(column, term.value(given.get(0)::value)));
                states.put(time.equals(Days.BEGINNING) ? firstObserved(key) : time, new KeyState(values, false));
            } else if (now.isEmpty() && !states.isEmpty() && reader.marksDeletes()) {
                states.put(time, new KeyState(states.lastEntry().getValue().values(), true));
            }
            before = now.size() > 1 ? before : now;
        }
        return states;
    }

    /** Of a key that is held from 1900: when the earliest of its first input rows was, but before its next change. */
    private LocalDateTime firstObserved(long key) {
        Set<List<@Nullable String>> first = mapped(rowsOf(key, Days.BEGINNING));
        LocalDateTime end = rows.keySet().stream()
                .filter(time -> mapped(rowsOf(key, time)).size() <= 1
                        && !mapped(rowsOf(key, time)).equals(first))
                .findFirst()
                .orElse(Days.END);
        LocalDateTime earliest = rowsOf(key, Days.BEGINNING).stream()
                .flatMap(row -> row.sides().stream())
                .filter(Objects::nonNull)
                .map(InputRow::firstObserved)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return Days.keptBefore(earliest, end);
    }

    private List<JoinedRow> rowsOf(long key, LocalDateTime time) {
        return rows.get(time).getOrDefault(key, List.of());
    }

    private Map<Long, List<JoinedRow>> rowsAt(LocalDateTime time) {
        List<JoinedRow> joined = Lists.transform(inputRows(reading.from(), time), row -> new JoinedRow(List.of(row)));
        for (int i = 0; i < reading.joins().size(); i++) {
            ScriptReading.Join join = reading.joins().get(i);
            joined = join(joined, i + 1, join, inputRows(join.from(), time));
        }
        Map<Long, List<JoinedRow>> byKey = new HashMap<>();
        for (JoinedRow row : joined) {
            boolean passes =
                    reading.where() == null || (Boolean) reading.where().value(row::value);
            if (passes) {
                Long key = (Long) reading.mappings().get(ScriptEntity.KEY).value(row::value);
                byKey.computeIfAbsent(key, unused -> new ArrayList<>()).add(row);
            }
        }
        return byKey;
    }

    private List<InputRow> inputRows(String entity, LocalDateTime time) {
        return tables.get(entity).values().stream()
                .flatMap(versions -> ExpectedVersion.aliveAt(versions, time).stream()
                        .map(version ->
                                new InputRow(version.values(), versions.get(0).effective())))
                .toList();
    }

    /** As in SQL, null equals nothing. */
    private static List<JoinedRow> join(List<JoinedRow> left, int side, ScriptReading.Join join, List<InputRow> right) {
        Map<List<@Nullable String>, List<InputRow>> byValues =
                right.stream().collect(Collectors.groupingBy(row -> canonical(join.right(), row.values()::get)));
        Set<InputRow> matched = Sets.newIdentityHashSet();
        List<JoinedRow> joined = new ArrayList<>();
        for (JoinedRow row : left) {
            List<@Nullable String> values = canonical(join.left(), row::value);
            List<InputRow> partners = values.contains(null) ? List.of() : byValues.getOrDefault(values, List.of());
            partners.forEach(partner -> joined.add(row.plus(partner)));
            matched.addAll(partners);
            if (partners.isEmpty() && join.type() != JoinType.INNER) {
                joined.add(row.plus(null));
            }
        }
        if (join.type() == JoinType.FULL) {
            JoinedRow nothing = new JoinedRow(Collections.nCopies(side, null));
            right.stream().filter(row -> !matched.contains(row)).forEach(row -> joined.add(nothing.plus(row)));
        }
        return joined;
    }

    /** The different things that those rows are mapped to. */
    private Set<List<@Nullable String>> mapped(List<JoinedRow> given) {
        return given.stream()
                .map(row -> canonical(reading.mappings().values(), term -> term.value(row::value)))
                .collect(Collectors.toSet());
    }

    private static <T> List<@Nullable String> canonical(Collection<T> places, Function<T, @Nullable Object> values) {
        return places.stream().map(values).map(ScriptType::canonical).toList();
    }
}
