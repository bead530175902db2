package dev.varve.e2e.simulation.oracle;

import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptStep;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays a key's corrections over the versions that its sources give. */
final class CorrectedPeriods {
    private CorrectedPeriods() {}

    /**
     * @param said the versions by their starts, the first by the time at which the key was first observed
     * @param corrections the earliest job first
     */
    static NavigableMap<LocalDateTime, KeyState> over(
            NavigableMap<LocalDateTime, KeyState> said, ScriptEntity entity, List<ScriptStep.Correct> corrections) {
        if (corrections.isEmpty()) {
            return said;
        }
        NavigableMap<LocalDateTime, KeyState> valid = new TreeMap<>(said);
        valid.put(Days.BEGINNING, valid.pollFirstEntry().getValue());
        Set<LocalDateTime> times = new TreeSet<>(valid.keySet());
        corrections.stream()
                .flatMap(correction -> Stream.of(correction.from(), correction.until()))
                .filter(day -> day < Days.LATEST)
                .map(Days::start)
                .filter(time -> !valid.floorEntry(time).getValue().deleted()) // nothing changes while a key is deleted
                .forEach(times::add);

        NavigableMap<LocalDateTime, KeyState> versions = new TreeMap<>();
        for (LocalDateTime time : times) {
            KeyState state = at(time, valid.floorEntry(time).getValue(), corrections);
            KeyState open = versions.isEmpty() ? null : versions.lastEntry().getValue();
            if (open == null
                    || open.deleted() != state.deleted()
                    || !entity.withScd(2).stream().allMatch(property -> open.agreesWith(state, property))) {
                versions.put(time, state);
            }
        }
        KeyState first = versions.remove(Days.BEGINNING);
        versions.put(Days.keptBefore(said.firstKey(), versions.isEmpty() ? Days.END : versions.firstKey()), first);
        return versions;
    }

    /** The state with the values that the corrections give at that time. */
    static KeyState at(LocalDateTime time, KeyState said, List<ScriptStep.Correct> corrections) {
        Map<String, @Nullable Object> values = new HashMap<>(said.values());
        for (ScriptStep.Correct correction : corrections) {
            if (correction.from() <= Days.of(time) && Days.of(time) < correction.until()) {
                values.putAll(correction.values());
            }
        }
        return new KeyState(values, said.deleted());
    }
}
