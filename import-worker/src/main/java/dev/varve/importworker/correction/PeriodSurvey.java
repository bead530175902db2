package dev.varve.importworker.correction;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Statement;
import dev.varve.fold.timeline.Timeline;
import dev.varve.fold.version.Fold;
import dev.varve.fold.version.Version;
import dev.varve.model.error.Remedy;
import dev.varve.model.value.Times;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a key's history says of the period of a new correction. It holds no version longer than it looks at it. */
final class PeriodSurvey {
    private final RowLayout layout;
    private final PeriodCorrection correction;
    private final Set<Integer> keptSlots;

    /** By corrected slot, the sources' value at the end of the period, if it is another and has not changed since. */
    private final Map<Integer, @Nullable String> contradictions = new TreeMap<>();

    private final Set<List<@Nullable String>> liveRows = new LinkedHashSet<>();
    private final Set<List<@Nullable String>> deletedRows = new LinkedHashSet<>();
    private boolean keyExists;

    /** {@code keptSlots} are those whose values {@link #rows} has. */
    PeriodSurvey(RowLayout layout, PeriodCorrection correction, Set<Integer> keptSlots) {
        this.layout = layout;
        this.correction = correction;
        this.keptSlots = keptSlots;
    }

    /** Takes all observations of the key, which don't include the new correction. */
    void take(String key, Timeline timeline, List<Observation> observations) {
        Fold fold = new Fold(layout);
        List<Statement> statements = timeline.of(observations);
        fold.forEachVersion(key, statements, List.of(), this::takeSaid);
        fold.forEachVersion(key, statements, timeline.corrections(observations), this::takeStored);
    }

    boolean keyExists() {
        return keyExists;
    }

    /** The distinct values that the key has in the period so far, by slot. Deleted versions count only if all are. */
    Collection<List<@Nullable String>> rows() {
        return liveRows.isEmpty() ? deletedRows : liveRows;
    }

    /** They name no key and no value, so a {@code forget} has nothing to erase in them. */
    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (!contradictions.isEmpty()) {
            String names = contradictions.keySet().stream()
                    .map(slot -> layout.entity().properties().get(slot).name())
                    .collect(Collectors.joining(", "));
            warnings.add("The source still says otherwise of " + names
                    + (correction.to() == Times.END
                            ? ". The correction has no end, so it also hides all that the source says later."
                            : ", and that holds again from " + Times.text(correction.to())
                                    + ". If the source is wrong, mend it there too, or correct with " + Remedy.NO_END
                                    + "."));
        }
        if (!deletedRows.isEmpty()) {
            warnings.add("The key is deleted during " + (liveRows.isEmpty() ? "all" : "a part")
                    + " of the period, and stays deleted then.");
        }
        return warnings;
    }

    private void takeSaid(Version version) {
        keyExists = true;
        if (version.deleted()) {
            contradictions.clear();
        } else if (version.from() >= correction.to()) {
            contradictions
                    .entrySet()
                    .removeIf(said -> !Objects.equals(said.getValue(), version.values()[said.getKey()]));
        } else if (version.to() >= correction.to()) {
            for (int slot : layout.statable()) {
                if (correction.sets(slot) && !Objects.equals(correction.values()[slot], version.values()[slot])) {
                    contradictions.put(slot, version.values()[slot]);
                }
            }
        }
    }

    private void takeStored(Version version) {
        if (version.from() < correction.to() && version.to() > correction.from()) {
            @Nullable String[] kept = new String[layout.width()];
            keptSlots.forEach(slot -> kept[slot] = version.values()[slot]);
            (version.deleted() ? deletedRows : liveRows).add(Arrays.asList(kept));
        }
    }
}
