package dev.varve.e2e.simulation.script;

import com.google.common.collect.Lists;
import dev.varve.e2e.harness.Dice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Generates the files, events and corrections of one entity. */
public final class DataGenerator {
    /** Small files and events concern only the keys from 0 to this one, and those keys refer only to each other. */
    static final int BUSY_KEYS = 5;

    private final Dice dice;
    private final String name;
    private final int lastKey;
    private final boolean partialUnderFilter;

    /** The source table as it is now: by key, the values by column. */
    private final Map<Long, Map<String, @Nullable Object>> table = new TreeMap<>();

    private final List<ScriptStep.Change> delayed = new ArrayList<>();
    private final List<ScriptStep.Change> delivered = new ArrayList<>();
    private final Set<String> narrowedColumns = new HashSet<>();
    private long position = 100;

    DataGenerator(Dice dice, String name, Script.Bounds bounds) {
        this.lastKey = bounds.lastKey();
        this.partialUnderFilter = bounds.partialUnderFilter();
        this.dice = dice;
        this.name = name;
    }

    ScriptStep.Load smallFile(int number, ScriptEntity entity, int day) {
        ScriptImport anImport = dice.oneOf(List.of(
                ScriptImport.FULL, ScriptImport.FULL, ScriptImport.PART, ScriptImport.PART, ScriptImport.DATED));
        ScriptStep.Mode mode = anImport == ScriptImport.DATED || dice.percent(50)
                ? ScriptStep.Mode.MERGE
                : dice.oneOf(List.of(ScriptStep.Mode.INSERT, ScriptStep.Mode.UPDATE));
        boolean clear = mode != ScriptStep.Mode.UPDATE && dice.percent(25);
        List<Long> keys =
                dice.shuffled(LongStream.rangeClosed(0, BUSY_KEYS).boxed().toList());
        List<ScriptStep.Line> lines = new ArrayList<>();
        for (long key : keys.subList(0, dice.between(clear ? 0 : 1, keys.size()))) {
            int first = anImport == ScriptImport.DATED ? dice.between(0, day + 2) : day;
            lines.add(new ScriptStep.Line(key, first, row(entity, anImport, key)));
            if (anImport == ScriptImport.DATED && dice.percent(30)) {
                lines.add(new ScriptStep.Line(key, first + dice.between(1, 3), row(entity, anImport, key)));
            }
        }
        return new ScriptStep.Load(number, name, anImport, mode, clear, day, lines);
    }

    /** A full export: nearly all keys, with few changes since the last one. */
    ScriptStep.Load export(int number, ScriptEntity entity, int day) {
        ScriptImport anImport = dice.percent(65) ? ScriptImport.FULL : ScriptImport.PART;
        List<ScriptStep.Line> lines = new ArrayList<>();
        for (long key = 0; key <= lastKey; key++) {
            int chance = key <= BUSY_KEYS ? 20 : 3;
            if (dice.percent(chance)) {
                change(entity, key);
            }
            if (!dice.percent(chance)) {
                lines.add(new ScriptStep.Line(key, day, stored(entity, anImport, key)));
            }
        }
        ScriptStep.Mode mode = dice.percent(80)
                ? ScriptStep.Mode.MERGE
                : dice.oneOf(List.of(ScriptStep.Mode.INSERT, ScriptStep.Mode.UPDATE));
        return new ScriptStep.Load(
                number,
                name,
                anImport,
                mode,
                mode != ScriptStep.Mode.UPDATE && dice.percent(80),
                day,
                dice.percent(30) ? dice.shuffled(lines) : lines);
    }

    /** New changes, mixed with replays and with changes held back earlier. Some new ones are held back in turn. */
    ScriptStep.Events events(ScriptEntity entity, int day) {
        for (ScriptProperty property : entity.properties()) {
            if (property.isNarrowed() && narrowedColumns.add(property.column())) {
                delivered.clear(); // a replay with a value that no longer fits would be rejected
            }
        }
        if (!mayBePartial(entity)) {
            // An event that was held back lacks the columns that have been added since.
            List<String> columns = Lists.transform(entity.properties(), ScriptProperty::column);
            delayed.removeIf(change -> change.operation() == ScriptStep.Operation.WRITE
                    && !change.values().keySet().containsAll(columns));
        }
        List<ScriptStep.Change> changes = new ArrayList<>();
        if (dice.percent(50)) {
            delayed.forEach(change -> changes.add(inPresentTypes(change, entity)));
            delayed.clear();
        }
        for (int left = dice.between(1, 8); left > 0; left--) {
            (left > 1 && dice.percent(25) ? delayed : changes).add(event(entity, day));
        }
        delivered.addAll(changes);
        for (int replays = dice.between(0, 3); replays > 0; replays--) {
            changes.add(dice.oneOf(delivered));
        }
        return new ScriptStep.Events(name, dice.percent(50) ? dice.shuffled(changes) : changes);
    }

    /**
     * A correction of one or two properties. Its period may begin before the key does, or have no start or no end. A
     * property without versions can only be corrected for all time.
     */
    ScriptStep.Correct correction(int number, ScriptEntity entity, int today) {
        long key = dice.between(0, BUSY_KEYS);
        boolean allTime = !entity.historized() || dice.percent(15);
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int left = dice.between(1, 2); left > 0; left--) {
            ScriptProperty property = dice.oneOf(allTime ? entity.properties() : entity.withScd(2));
            values.put(property.column(), value(property, key));
        }
        int day = dice.between(-1, today);
        int from = allTime || dice.percent(10) ? Days.EARLIEST : day;
        int until = allTime || dice.percent(10) ? Days.LATEST : day + dice.oneOf(List.of(1, 2, 3, 5, 100));
        return new ScriptStep.Correct(number, name, key, from, until, values);
    }

    /** Varve reads a late event by the present model, so its values must have the present types. */
    private static ScriptStep.Change inPresentTypes(ScriptStep.Change change, ScriptEntity entity) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>(change.values());
        entity.properties().forEach(property -> {
            Object value = values.get(property.column());
            if (value != null) {
                values.put(property.column(), property.current(value));
            }
        });
        return new ScriptStep.Change(change.position(), change.day(), change.operation(), change.key(), values);
    }

    private boolean mayBePartial(ScriptEntity entity) {
        return partialUnderFilter || entity.filter() == ScriptFilter.NONE;
    }

    private ScriptStep.Change event(ScriptEntity entity, int today) {
        position++;
        int day = dice.percent(40) ? Math.max(0, today - dice.between(1, 4)) : today;
        long key = dice.between(0, BUSY_KEYS);
        if (dice.percent(3)) {
            return new ScriptStep.Change(position, day, ScriptStep.Operation.TRUNCATE, -1, Map.of());
        }
        if (dice.percent(20)) {
            return new ScriptStep.Change(position, day, ScriptStep.Operation.DELETE, key, Map.of());
        }
        Map<String, @Nullable Object> values = row(entity, ScriptImport.LIVE, key);
        if (dice.percent(40) && mayBePartial(entity)) {
            values.keySet().removeIf(unused -> dice.percent(50));
        }
        return new ScriptStep.Change(position, day, ScriptStep.Operation.WRITE, key, values);
    }

    /** The key's row, either as it was or changed a little. */
    private Map<String, @Nullable Object> row(ScriptEntity entity, ScriptImport anImport, long key) {
        if (dice.percent(65)) {
            change(entity, key);
        }
        return stored(entity, anImport, key);
    }

    private void change(ScriptEntity entity, long key) {
        ScriptProperty property = dice.oneOf(entity.properties());
        Map<String, @Nullable Object> stored = table.computeIfAbsent(key, unused -> new HashMap<>());
        stored.put(property.column(), value(property, key));
        if (entity.filter() != ScriptFilter.NONE && dice.percent(60)) {
            stored.put(
                    ScriptFilter.COLUMN, dice.oneOf(Arrays.asList("open", "open", "open", "closed", "closed", null)));
        }
    }

    private Map<String, @Nullable Object> stored(ScriptEntity entity, ScriptImport anImport, long key) {
        Map<String, @Nullable Object> stored = table.computeIfAbsent(key, unused -> new HashMap<>());
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        for (ScriptProperty property : entity.properties()) {
            if (!stored.containsKey(property.column())) {
                stored.put(property.column(), value(property, key));
            }
            if (anImport.delivers(property)) {
                Object value = stored.get(property.column());
                row.put(property.column(), value == null ? null : property.current(value));
            }
        }
        if (entity.filter() != ScriptFilter.NONE) {
            row.put(ScriptFilter.COLUMN, stored.getOrDefault(ScriptFilter.COLUMN, "open"));
        }
        return row;
    }

    private @Nullable Object value(ScriptProperty property, long key) {
        if (dice.percent(12)) {
            return null;
        }
        if (ScriptModel.holdsKeys(property.column())) {
            // One past the last key is a parent that never arrives.
            return (long) (key <= BUSY_KEYS ? dice.between(0, BUSY_KEYS + 1) : dice.between(0, lastKey + 1));
        }
        return dice.oneOf(property.type().samples());
    }
}
