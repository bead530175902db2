package dev.varve.loadservice.load;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.varve.fold.memory.Lazily;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Statement;
import dev.varve.fold.timeline.Timeline;
import dev.varve.fold.version.Fold;
import dev.varve.fold.version.SurrogateKeys;
import dev.varve.fold.version.TableRow;
import dev.varve.fold.version.Version;
import dev.varve.loadservice.table.KeyListStore;
import dev.varve.loadservice.table.RowReadStore;
import dev.varve.model.Model;
import dev.varve.platform.staging.StagingReader;
import dev.varve.platform.table.EntityTable;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Folds keys of one entity again, and finds how its table differs. It writes nothing, and serves one thread. Keys that
 * don't fit in memory together are folded fewer at a time, and one that doesn't fit alone is left to {@link LargeKeys}.
 */
final class Refold {
    /** Of observations. Their versions and rows take a few times as much. */
    static final int BYTES_AT_A_TIME = 8 << 20;

    /** So few keys' versions stay in the processor's cache until they are compared and encoded. */
    private static final int KEYS_IN_CACHE = 500;

    /** If no more keys of a hierarchy don't fit, the cause is likely an ancestor that fewer of them would have too. */
    private static final int FEWEST_IN_HIERARCHY = 100;

    private final KeyListStore reads;
    private final RowReadStore table;
    private final StagingReader staging;
    private final Findings findings;
    private final Timeline timeline;
    private final Fold fold;
    private final Relatives relatives;
    private final Supplier<Difference> differences;
    private final LargeKeys largeKeys;
    private final @Nullable LongHistories longHistories;

    private interface StoredRows extends BiFunction<Collection<String>, MemoryBudget, Map<String, List<TableRow>>> {}

    /** With a run, long histories are folded from its tails. */
    Refold(
            KeyListStore reads,
            Model model,
            RowLayout layout,
            StagingReader staging,
            Findings findings,
            SurrogateKeys numbers,
            Supplier<Difference> differences,
            LargeKeys largeKeys,
            FoldCheckpointCache.@Nullable Run run) {
        this.reads = reads;
        this.table = reads.table(new EntityTable(layout.entity(), model.settings()));
        this.staging = staging;
        this.findings = findings;
        this.timeline = staging.timeline(layout);
        this.fold = new Fold(layout);
        this.relatives = new Relatives(reads, model, layout, numbers);
        this.differences = differences;
        this.largeKeys = largeKeys;
        this.longHistories = run == null ? null : new LongHistories(run, table, timeline, fold);
    }

    KeyListStore reads() {
        return reads;
    }

    StagingReader staging() {
        return staging;
    }

    /** For those keys, in one piece or several. Each is worked out when it is asked for. */
    Iterator<Difference> of(List<String> keys) {
        LongHistories known = longHistories;
        if (known == null) {
            return whole(keys);
        }
        Map<Boolean, List<String>> hasTail = keys.stream().collect(Collectors.partitioningBy(known::has));
        return Iterators.concat(
                whole(hasTail.getOrDefault(false, List.of())), fromTails(known, hasTail.getOrDefault(true, List.of())));
    }

    /** For keys that each have just that observation. {@code empty} says that the table has no row of theirs. */
    Iterator<Difference> ofSole(List<Observation> observations, boolean empty) {
        return folded(
                Lists.transform(observations, observation -> Map.entry(observation.key(), List.of(observation))),
                empty ? (keys, budget) -> Map.of() : table::rows);
    }

    private Iterator<Difference> whole(List<String> keys) {
        return keys.isEmpty()
                ? Collections.emptyIterator()
                : Lazily.iterate(() -> {
                    Map<String, List<Observation>> observations;
                    try {
                        observations = staging.observations(keys, 0, MemoryBudget.forPart(BYTES_AT_A_TIME));
                    } catch (MemoryBudget.Exceeded e) {
                        return keys.size() == 1 ? leaveOut(keys) : inSmallerParts(keys, this::whole);
                    }
                    return folded(List.copyOf(observations.entrySet()), table::rows);
                });
    }

    /** A few keys at a time where it can: a hierarchy's keys go together, since they share their ancestors. */
    private Iterator<Difference> folded(List<Map.Entry<String, List<Observation>>> observations, StoredRows rows) {
        Difference difference = differences.get();
        MemoryBudget budget = newBudget();
        int done = 0;
        try {
            if (relatives.hierarchy()) {
                Map<String, List<Version>> histories = relatives.withAncestors(
                        histories(observations),
                        ancestors -> histories(
                                staging.observations(ancestors, 0, budget).entrySet()));
                add(difference, histories, rows.apply(histories.keySet(), budget), budget);
            } else {
                Map<String, List<TableRow>> stored = rows.apply(keys(observations), budget);
                for (var some : Lists.partition(observations, KEYS_IN_CACHE)) {
                    add(difference, histories(some), stored, budget);
                    done += some.size();
                }
            }
            return Iterators.singletonIterator(difference);
        } catch (MemoryBudget.Exceeded e) {
            var rest = observations.subList(done, observations.size());
            return Iterators.concat(
                    Iterators.singletonIterator(difference),
                    rest.size() <= (relatives.hierarchy() ? FEWEST_IN_HIERARCHY : 1)
                            ? leaveOut(keys(rest))
                            : inSmallerParts(rest, part -> folded(part, rows)));
        }
    }

    private Iterator<Difference> fromTails(LongHistories known, List<String> keys) {
        return keys.isEmpty()
                ? Collections.emptyIterator()
                : Lazily.iterate(() -> {
                    Difference difference = differences.get();
                    MemoryBudget budget = newBudget();
                    try {
                        var added =
                                staging.observations(keys, known.lastBatch(), MemoryBudget.forPart(BYTES_AT_A_TIME));
                        LongHistories.Ends ends = known.ends(added, budget);
                        add(difference, ends.versions(), ends.stored(), budget);
                        known.replaceTails(keys, ends);
                        return Iterators.concat(
                                Iterators.singletonIterator(difference),
                                whole(List.copyOf(Sets.difference(
                                        added.keySet(), ends.versions().keySet()))));
                    } catch (MemoryBudget.Exceeded e) {
                        if (keys.size() > 1) {
                            return inSmallerParts(keys, part -> fromTails(known, part));
                        }
                        largeKeys.add(keys.get(0), known.take(keys.get(0)));
                        return Collections.emptyIterator();
                    }
                });
    }

    private static <T> Iterator<Difference> inSmallerParts(
            List<T> items, Function<List<T>, Iterator<Difference>> work) {
        return Iterators.concat(
                Iterators.transform(MemoryBudget.smallerParts(items).iterator(), work::apply));
    }

    private Iterator<Difference> leaveOut(List<String> keys) {
        keys.forEach(key -> largeKeys.add(key, null));
        return Collections.emptyIterator();
    }

    private Map<String, List<Version>> histories(Collection<Map.Entry<String, List<Observation>>> observations) {
        Map<String, List<Version>> histories = new LinkedHashMap<>(2 * observations.size());
        for (Map.Entry<String, List<Observation>> entry : observations) {
            List<Statement> statements = timeline.of(entry.getValue());
            histories.put(entry.getKey(), fold.versions(entry.getKey(), statements));
            findings.see(statements);
            if (longHistories != null) {
                longHistories.see(entry.getKey(), entry.getValue());
            }
        }
        return histories;
    }

    /** For stored rows, parents and ancestors, and for the rows that a parent's changes add. */
    private MemoryBudget newBudget() {
        relatives.forgetParents();
        return MemoryBudget.forPart(MemoryBudget.PART_BYTES);
    }

    private void add(
            Difference difference,
            Map<String, List<Version>> histories,
            Map<String, List<TableRow>> stored,
            MemoryBudget budget) {
        relatives
                .rows(histories, stored, budget)
                .forEach((key, rows) -> difference.add(key, stored.getOrDefault(key, List.of()), rows));
    }

    private static List<String> keys(List<Map.Entry<String, List<Observation>>> observations) {
        return Lists.transform(observations, Map.Entry::getKey);
    }
}
