package dev.varve.e2e.simulation.oracle;

import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptImport;
import dev.varve.e2e.simulation.script.ScriptStep;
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
    /** @param values by column, the latest of each value that a source has stated so far */
    record State(Map<String, @Nullable Object> values, boolean deleted) {}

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
            int day, long order, ScriptImport anImport, Kind kind, Map<String, @Nullable Object> values) {}

    private KeyStates() {}

    /** The state at the end of each day on which the key was observed. */
    static NavigableMap<Integer, State> of(SourceHistory history, ScriptEntity entity, long key) {
        // The sort is stable: at one instant events stay before files.
        List<Observation> observations = Stream.concat(
                        events(history, entity, key).sorted(Comparator.comparingLong(Observation::order)),
                        files(history, entity, key).sorted(Comparator.comparingLong(Observation::order)))
                .sorted(Comparator.comparingInt(Observation::day))
                .toList();
        NavigableMap<Integer, State> states = new TreeMap<>();
        Map<String, @Nullable Object> values = new HashMap<>();
        // The imports that have stated the key and not dropped it since.
        Set<ScriptImport> holders = new HashSet<>();
        boolean exists = false;
        boolean droppedByFile = false;
        // The imports whose exports keep the key alive although another's has dropped it.
        Set<ScriptImport> keptAliveBy = Set.of();
        for (Observation seen : observations) {
            if (seen.kind() == Kind.DELETE || seen.kind() == Kind.ABSENT) {
                if (!holders.remove(seen.anImport()) && seen.kind() == Kind.ABSENT) {
                    continue;
                }
                boolean ofFile = seen.anImport() != ScriptImport.LIVE;
                keptAliveBy = ofFile ? listing(history, entity, key, seen.day(), seen.anImport()) : Set.of();
                holders.addAll(keptAliveBy);
                if (keptAliveBy.isEmpty()) {
                    droppedByFile = ofFile;
                    if (exists && entity.marksDeletes()) {
                        exists = false;
                        states.put(seen.day(), new State(new HashMap<>(values), true));
                    }
                }
            } else if (seen.kind() == Kind.PRESENT
                    ? !holders.contains(seen.anImport()) || droppedByFile
                    : seen.kind() != (exists ? Kind.INSERT : Kind.UPDATE)) {
                exists = true;
                droppedByFile = false;
                keptAliveBy = keptAliveBy.contains(seen.anImport()) ? keptAliveBy : Set.of();
                holders.add(seen.anImport());
                values.putAll(seen.values());
                states.put(seen.day(), new State(new HashMap<>(values), false));
            }
        }
        ScriptImport removed = history.removed();
        if (removed != null
                && !keptAliveBy.isEmpty()
                && exists
                && entity.marksDeletes()
                && listing(history, entity, key, Days.PRESENT, removed).isEmpty()) {
            states.put(Days.PRESENT, new State(values, true));
        }
        return states;
    }

    /** The imports other than {@code except} whose latest file with {@code clear}, as of that day, has the key. */
    private static Set<ScriptImport> listing(
            SourceHistory history, ScriptEntity entity, long key, int day, ScriptImport except) {
        Map<ScriptImport, ScriptStep.Load> latest = new HashMap<>();
        history.files().values().stream()
                .filter(load -> load.entity().equals(entity.name()) && load.clear() && load.day() <= day)
                .sorted(Comparator.comparingInt(ScriptStep.Load::day))
                .forEach(load -> latest.put(load.anImport(), load));
        latest.remove(except);
        latest.values().removeIf(load -> load.lines().stream().noneMatch(line -> line.key() == key));
        return latest.keySet();
    }

    private static Stream<Observation> files(SourceHistory history, ScriptEntity entity, long key) {
        List<Observation> observations = new ArrayList<>();
        history.files().forEach((job, load) -> {
            if (load.entity().equals(entity.name())) {
                Kind kind = load.clear() ? Kind.MERGE : Kind.valueOf(load.mode().name());
                List<ScriptStep.Line> lines =
                        load.lines().stream().filter(line -> line.key() == key).toList();
                lines.forEach(line ->
                        observations.add(new Observation(line.day(), job, load.anImport(), kind, line.values())));
                if (load.clear() && lines.isEmpty()) {
                    observations.add(new Observation(load.day(), job, load.anImport(), Kind.ABSENT, Map.of()));
                } else if (load.clear() && lines.stream().anyMatch(line -> line.day() < load.day())) {
                    observations.add(new Observation(load.day(), job, load.anImport(), Kind.PRESENT, Map.of()));
                }
            }
        });
        return observations.stream();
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
            return new Observation(lifted, change.position(), ScriptImport.LIVE, kind, change.values());
        });
    }
}
