package dev.varve.e2e.simulation.oracle;

import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptFilter;
import dev.varve.e2e.simulation.script.ScriptImport;
import dev.varve.e2e.simulation.script.ScriptStep;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replays what the sources said of one key, to find its state on each day. It is written to be plain, not quick. */
final class KeyStates {
    /** A file with {@code clear} says of each key that it is present or absent; a truncate, that all are absent. */
    private enum Kind {
        MERGE,
        INSERT,
        UPDATE,
        DELETE,
        PRESENT,
        ABSENT
    }

    private record Observation(
            int day,
            long order,
            ScriptImport anImport,
            Kind kind,
            Map<String, @Nullable Object> values,
            boolean filtered) {
        static Observation of(int day, long order, ScriptImport anImport, Kind kind) {
            return new Observation(day, order, anImport, kind, Map.of(), false);
        }
    }

    private KeyStates() {}

    /** The state at the end of each day on which the key was observed. */
    static NavigableMap<LocalDateTime, KeyState> of(SourceHistory history, ScriptEntity entity, long key) {
        // The sort is stable: at one instant events stay before files.
        List<Observation> observations = Stream.concat(
                        filtered(entity.filter(), events(history, entity, key)),
                        files(history, entity, key).sorted(Comparator.comparingLong(Observation::order)))
                .sorted(Comparator.comparingInt(Observation::day))
                .toList();
        NavigableMap<LocalDateTime, KeyState> states = new TreeMap<>();
        Map<String, @Nullable Object> values = new HashMap<>();
        // The imports that have stated the key and not dropped it since.
        Set<ScriptImport> holders = new HashSet<>();
        boolean exists = false;
        boolean droppedByFile = false;
        // The imports whose exports keep the key alive although another's has dropped it.
        Set<ScriptImport> keptAliveBy = Set.of();
        // The imports whose row fails the filter. For them it isn't there, so its delete deletes nothing.
        Set<ScriptImport> filtering = new HashSet<>();
        Observation lastStated = null;
        for (Observation seen : observations) {
            if (seen.kind() == (exists ? Kind.INSERT : Kind.UPDATE)) {
                continue;
            }
            if (seen.filtered() || seen.kind() == Kind.DELETE || seen.kind() == Kind.ABSENT) {
                boolean held = holders.remove(seen.anImport());
                if (seen.filtered()) {
                    filtering.add(seen.anImport());
                }
                // A row that another import takes in the same instant moves there.
                boolean moves = seen.filtered()
                        && lastStated != null
                        && lastStated.day() == seen.day()
                        && lastStated.anImport() != seen.anImport();
                if (moves || (seen.kind() == Kind.DELETE ? filtering.contains(seen.anImport()) : !held)) {
                    continue;
                }
                boolean ofFile = seen.anImport() != ScriptImport.LIVE;
                keptAliveBy = ofFile ? listing(history, entity, key, seen.day(), seen.anImport()) : Set.of();
                holders.addAll(keptAliveBy);
                if (keptAliveBy.isEmpty()) {
                    droppedByFile = ofFile;
                    if (exists && entity.marksDeletes()) {
                        exists = false;
                        states.put(Days.start(seen.day()), new KeyState(new HashMap<>(values), true));
                    }
                }
            } else if (seen.kind() != Kind.PRESENT || !holders.contains(seen.anImport()) || droppedByFile) {
                filtering.remove(seen.anImport());
                lastStated = seen.kind() == Kind.PRESENT ? lastStated : seen;
                exists = true;
                droppedByFile = false;
                keptAliveBy = keptAliveBy.contains(seen.anImport()) ? keptAliveBy : Set.of();
                holders.add(seen.anImport());
                values.putAll(seen.values());
                states.put(Days.start(seen.day()), new KeyState(new HashMap<>(values), false));
            }
        }
        ScriptImport removed = history.removed();
        if (removed != null
                && !keptAliveBy.isEmpty()
                && exists
                && entity.marksDeletes()
                && listing(history, entity, key, Days.PRESENT, removed).isEmpty()) {
            states.put(Days.start(Days.PRESENT), new KeyState(values, true));
        }
        return states;
    }

    /** The imports other than {@code except} whose latest file with {@code clear}, as of that day, has the key. */
    private static Set<ScriptImport> listing(
            SourceHistory history, ScriptEntity entity, long key, int day, ScriptImport except) {
        Map<ScriptImport, ScriptStep.Load> latest = new HashMap<>();
        history.files(entity.name()).values().stream()
                .filter(load -> load.clear() && load.day() <= day)
                .sorted(Comparator.comparingInt(ScriptStep.Load::day))
                .forEach(load -> latest.put(load.anImport(), load));
        latest.remove(except);
        latest.values().removeIf(load -> !has(load, entity, key));
        return latest.keySet();
    }

    /** Whether the key has a row that passes the filter, unless its last row up to the file's day fails it. */
    private static boolean has(ScriptStep.Load load, ScriptEntity entity, long key) {
        List<ScriptStep.Line> lines = linesOf(load, key);
        return lines.stream().anyMatch(line -> entity.filter().passes(line.values()))
                && lines.stream()
                        .filter(line -> line.day() <= load.day())
                        .max(Comparator.comparingInt(ScriptStep.Line::day))
                        .map(line -> entity.filter().passes(line.values()))
                        .orElse(true);
    }

    private static List<ScriptStep.Line> linesOf(ScriptStep.Load load, long key) {
        return load.lines().stream().filter(line -> line.key() == key).toList();
    }

    private static Stream<Observation> files(SourceHistory history, ScriptEntity entity, long key) {
        List<Observation> observations = new ArrayList<>();
        history.files(entity.name()).forEach((job, load) -> {
            Kind kind = load.clear() ? Kind.MERGE : Kind.valueOf(load.mode().name());
            List<ScriptStep.Line> lines = linesOf(load, key);
            lines.forEach(line -> observations.add(new Observation(
                    line.day(),
                    job,
                    load.anImport(),
                    kind,
                    line.values(),
                    !entity.filter().passes(line.values()))));
            if (load.clear() && !has(load, entity, key)) {
                observations.add(Observation.of(load.day(), job, load.anImport(), Kind.ABSENT));
            } else if (load.clear() && lines.stream().anyMatch(line -> line.day() < load.day())) {
                observations.add(Observation.of(load.day(), job, load.anImport(), Kind.PRESENT));
            }
        });
        return observations.stream();
    }

    /**
     * Puts a row's events in order, and judges each by the last values that the row has stated. Once the row may have failed,
     * its events repeat all of these, since the table may lack some.
     */
    private static Stream<Observation> filtered(ScriptFilter filter, Stream<Observation> events) {
        List<Observation> judged = new ArrayList<>();
        Map<String, @Nullable Object> row = new HashMap<>();
        boolean mayHaveFailed = false;
        for (Observation event : events.sorted(
                        Comparator.comparingInt(Observation::day).thenComparingLong(Observation::order))
                .toList()) {
            if (filter == ScriptFilter.NONE || event.kind() != Kind.MERGE) {
                judged.add(event);
                continue;
            }
            row.putAll(event.values());
            boolean fails = !filter.passes(row);
            judged.add(new Observation(
                    event.day(),
                    event.order(),
                    event.anImport(),
                    event.kind(),
                    mayHaveFailed ? new HashMap<>(row) : event.values(),
                    fails));
            mayHaveFailed |= fails || !row.containsKey(ScriptFilter.COLUMN);
        }
        return judged.stream();
    }

    private static Stream<Observation> events(SourceHistory history, ScriptEntity entity, long key) {
        List<ScriptStep.Change> topic = history.events().stream()
                .filter(some -> some.entity().equals(entity.name()))
                .flatMap(some -> some.changes().stream())
                .filter(change -> change.key() == key || change.operation() == ScriptStep.Operation.TRUNCATE)
                .distinct()
                .toList();
        return topic.stream().map(change -> {
            // The log decides the order, not the clock: a change counts no earlier than those before it in the log.
            int lifted = topic.subList(0, topic.indexOf(change) + 1).stream()
                    .filter(earlier -> earlier.position() <= change.position())
                    .mapToInt(ScriptStep.Change::day)
                    .max()
                    .orElseThrow();
            Kind kind = switch (change.operation()) {
                case WRITE -> Kind.MERGE;
                case DELETE -> Kind.DELETE;
                case TRUNCATE -> Kind.ABSENT;
            };
            return new Observation(lifted, change.position(), ScriptImport.LIVE, kind, change.values(), false);
        });
    }
}
