package dev.varve.fold.refold;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.varve.fold.memory.Lazily;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.fold.timeline.Statement;
import dev.varve.fold.version.FoldCheckpoint;
import dev.varve.fold.version.TableRow;
import dev.varve.fold.version.Version;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Folds keys of one entity again, and finds how its table differs. It writes nothing, and serves one thread. Keys that
 * don't fit in memory together are folded fewer at a time, and one that doesn't fit alone is left to {@link
 * WindowedRefold}.
 */
public final class Refold {
    /** The versions of this many keys stay in the processor's cache until they are compared and encoded. */
    private static final int KEYS_IN_CACHE = 500;

    /** If this few keys of a hierarchy don't fit, the likely cause is an ancestor that fewer of them would have too. */
    private static final int FEWEST_IN_HIERARCHY = 100;

    private final RefoldContext context;
    private final Relatives relatives;
    private final @Nullable CheckpointedKeys checkpointed;
    private final @Nullable FileOrder fileOrder;
    private final BiConsumer<String, @Nullable FoldCheckpoint> onLargeKey;

    private interface RowLookup extends BiFunction<Collection<String>, MemoryBudget, Map<String, List<TableRow>>> {}

    Refold(
            RefoldContext context,
            @Nullable Checkpoints checkpoints,
            @Nullable FileOrder fileOrder,
            BiConsumer<String, @Nullable FoldCheckpoint> onLargeKey) {
        this.context = context;
        this.relatives = context.relatives();
        this.checkpointed = checkpoints == null ? null : new CheckpointedKeys(checkpoints, context);
        this.fileOrder = fileOrder;
        this.onLargeKey = onLargeKey;
    }

    /** The differences of those lists of keys. Each is computed when it is asked for, on the thread that asks. */
    public Iterator<Difference> of(Iterator<List<String>> keys) {
        return flatMap(keys, part -> {
            if (fileOrder != null && !keys.hasNext()) {
                fileOrder.endsWith(part.get(part.size() - 1));
            }
            return ofKeys(part);
        });
    }

    /**
     * The same for keys that each have just one observation, which saves looking them up in staging.
     *
     * @param tableIsEmpty saves looking them up in the table too
     */
    public Iterator<Difference> ofSoleObservations(Iterator<Observation> observations, boolean tableIsEmpty) {
        RowLookup stored = tableIsEmpty ? (keys, budget) -> Map.of() : context.table()::rows;
        return flatMap(inLargeParts(observations), part -> {
            if (fileOrder != null && !observations.hasNext()) {
                fileOrder.endsWith(part.get(part.size() - 1).key());
            }
            return compare(Lists.transform(part, one -> Map.entry(one.key(), List.of(one))), stored);
        });
    }

    /** These parts are bounded by bytes and not by keys, since each bulk write has a cost of its own. */
    private Iterator<List<Observation>> inLargeParts(Iterator<Observation> observations) {
        long mostBytes = context.limits().observationBytes() / 2;
        return Stream.generate(() -> {
                    List<Observation> part = new ArrayList<>();
                    for (long bytes = 0; bytes <= mostBytes && observations.hasNext(); ) {
                        part.add(observations.next());
                        bytes += part.get(part.size() - 1).bytes();
                    }
                    return part;
                })
                .takeWhile(part -> !part.isEmpty())
                .iterator();
    }

    private Iterator<Difference> ofKeys(List<String> keys) {
        CheckpointedKeys known = checkpointed;
        if (known == null) {
            return fromStart(keys);
        }
        Map<Boolean, List<String>> hasCheckpoint = keys.stream().collect(Collectors.partitioningBy(known::has));
        return Iterators.concat(
                fromStart(hasCheckpoint.getOrDefault(false, List.of())),
                fromCheckpoints(known, hasCheckpoint.getOrDefault(true, List.of())));
    }

    private Iterator<Difference> fromStart(List<String> keys) {
        return lazilyUnlessEmpty(keys, () -> {
            Map<String, List<Observation>> observations;
            try {
                observations = context.observationsIfTheyFit(keys, 0);
            } catch (MemoryBudget.Exceeded e) {
                return keys.size() == 1 ? leaveOut(keys) : inSmallerParts(keys, this::fromStart);
            }
            return compare(List.copyOf(observations.entrySet()), context.table()::rows);
        });
    }

    /** Folds whole histories, a few keys at a time. A hierarchy's keys go together, since they share ancestors. */
    private Iterator<Difference> compare(List<Map.Entry<String, List<Observation>>> observations, RowLookup rows) {
        Difference difference = context.newDifference();
        MemoryBudget budget = newBudget();
        int done = 0;
        try {
            if (relatives.hierarchy()) {
                Map<String, List<Version>> histories = relatives.withAncestors(
                        histories(observations),
                        ancestors -> histories(context.staging()
                                .observations(ancestors, 0, budget)
                                .entrySet()));
                Map<String, List<TableRow>> stored = rows.apply(histories.keySet(), budget);
                Supplier<Map<String, List<TableRow>>> numbering = () -> relatives.rows(histories, stored, budget);
                compare(
                        difference,
                        stored,
                        fileOrder == null ? numbering.get() : fileOrder.rowsToWrite(keys(observations), numbering));
            } else {
                Map<String, List<TableRow>> stored = rows.apply(keys(observations), budget);
                for (var some : Lists.partition(observations, KEYS_IN_CACHE)) {
                    compare(difference, stored, relatives.rows(histories(some), stored, budget));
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
                            : inSmallerParts(rest, part -> compare(part, rows)));
        }
    }

    private static void compare(
            Difference difference, Map<String, List<TableRow>> stored, Map<String, List<TableRow>> folded) {
        folded.forEach((key, rows) -> difference.compareKey(key, stored.getOrDefault(key, List.of()), rows));
    }

    /** Falls back to the whole history for each key whose new events may change earlier versions. */
    private Iterator<Difference> fromCheckpoints(CheckpointedKeys known, List<String> keys) {
        return lazilyUnlessEmpty(keys, () -> {
            Difference difference = context.newDifference();
            MemoryBudget budget = newBudget();
            try {
                CheckpointedKeys.LastVersions last = known.fold(keys, budget);
                compare(difference, last.stored(), relatives.rows(last.versions(), last.stored(), budget));
                known.replaceCheckpoints(keys, last);
                return Iterators.concat(
                        Iterators.singletonIterator(difference),
                        fromStart(keys.stream()
                                .filter(key -> !last.versions().containsKey(key))
                                .toList()));
            } catch (MemoryBudget.Exceeded e) {
                if (keys.size() > 1) {
                    return inSmallerParts(keys, part -> fromCheckpoints(known, part));
                }
                onLargeKey.accept(keys.get(0), known.take(keys.get(0)));
                return Collections.emptyIterator();
            }
        });
    }

    private Iterator<Difference> leaveOut(List<String> keys) {
        keys.forEach(key -> onLargeKey.accept(key, null));
        return Collections.emptyIterator();
    }

    private Map<String, List<Version>> histories(Collection<Map.Entry<String, List<Observation>>> observations) {
        Map<String, List<Version>> histories = new LinkedHashMap<>(2 * observations.size());
        for (Map.Entry<String, List<Observation>> entry : observations) {
            List<Statement> statements = context.timeline().of(entry.getValue());
            List<PeriodCorrection> corrections = context.timeline().corrections(entry.getValue());
            histories.put(entry.getKey(), context.fold().versions(entry.getKey(), statements, corrections));
            context.findings().findOverlaps(statements);
            if (checkpointed != null) {
                checkpointed.addIfLong(entry.getKey(), entry.getValue());
            }
        }
        return histories;
    }

    /** A budget for stored rows, parents and ancestors, and for the rows that a parent's changes add. */
    private MemoryBudget newBudget() {
        relatives.forgetParents();
        return MemoryBudget.forPart(MemoryBudget.PART_BYTES);
    }

    private static List<String> keys(List<Map.Entry<String, List<Observation>>> observations) {
        return Lists.transform(observations, Map.Entry::getKey);
    }

    private static Iterator<Difference> lazilyUnlessEmpty(List<String> keys, Supplier<Iterator<Difference>> work) {
        return keys.isEmpty() ? Collections.emptyIterator() : Lazily.iterate(work);
    }

    private static <T> Iterator<Difference> inSmallerParts(
            List<T> items, Function<List<T>, Iterator<Difference>> work) {
        return flatMap(MemoryBudget.smallerParts(items).iterator(), work);
    }

    private static <T> Iterator<Difference> flatMap(Iterator<T> parts, Function<T, Iterator<Difference>> work) {
        return Iterators.concat(Iterators.transform(parts, work::apply));
    }
}
