package dev.varve.loadservice.load;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.varve.core.ddl.Table;
import dev.varve.core.fold.Family;
import dev.varve.core.fold.Fold;
import dev.varve.core.fold.Layout;
import dev.varve.core.fold.Observation;
import dev.varve.core.fold.Reference;
import dev.varve.core.fold.Statement;
import dev.varve.core.fold.SurrogateKeys;
import dev.varve.core.fold.TableRow;
import dev.varve.core.fold.Timeline;
import dev.varve.core.fold.Version;
import dev.varve.core.model.Model;
import dev.varve.loadservice.sql.Changes;
import dev.varve.loadservice.sql.Reads;
import dev.varve.platform.sql.StagingReader;
import dev.varve.platform.work.Lazily;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Folds keys of one entity again, and finds how its table differs. It writes nothing, and serves one thread. */
final class Refold {
    /** Of observations. Their versions and rows take a few times as much. */
    static final int BYTES_AT_A_TIME = 8 << 20;

    /** So few keys' versions stay in the processor's cache until they are compared and encoded. */
    private static final int KEYS_IN_CACHE = 500;

    private final Reads reads;
    private final Table table;
    private final StagingReader staging;
    private final Findings findings;
    private final Timeline timeline;
    private final Fold fold;
    private final Family family;
    private final Map<Reference, Parents> parents = new HashMap<>();
    private final Supplier<Changes> changes;
    private final @Nullable LongHistories longHistories;

    /** With a run, long histories are folded from its tails. */
    Refold(
            Reads reads,
            Model model,
            Layout layout,
            StagingReader staging,
            Findings findings,
            SurrogateKeys numbers,
            Supplier<Changes> changes,
            Tails.@Nullable Run run) {
        this.changes = changes;
        this.reads = reads;
        this.table = new Table(layout.entity(), model.settings());
        this.staging = staging;
        this.findings = findings;
        this.timeline = staging.timeline(layout);
        this.fold = new Fold(layout);
        this.family = new Family(layout, model.settings(), numbers);
        this.longHistories = run == null ? null : new LongHistories(run, layout, reads.table(table), timeline);
        for (Reference reference : family.references()) {
            if (!reference.toItself()) {
                Table parent = new Table(model.parentOf(reference.relationship()), model.settings());
                parents.put(reference, new Parents(reads.table(parent)));
            }
        }
    }

    Reads reads() {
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
    Difference ofSole(List<Observation> observations, boolean empty) {
        Map<String, List<Observation>> byKey = new LinkedHashMap<>(2 * observations.size());
        observations.forEach(observation -> byKey.put(observation.key(), List.of(observation)));
        return folded(byKey, empty ? keys -> Map.of() : reads.table(table)::rows);
    }

    private Iterator<Difference> whole(List<String> keys) {
        return inParts(
                keys, 0, observations -> Iterators.singletonIterator(folded(observations, reads.table(table)::rows)));
    }

    /** A few keys at a time where it can: a hierarchy's keys go together, since they share their ancestors. */
    private Difference folded(
            Map<String, List<Observation>> observations, Function<Set<String>, Map<String, List<TableRow>>> rows) {
        Difference difference = beginDifference();
        if (family.hierarchy()) {
            Map<String, List<Version>> histories = histories(observations.entrySet());
            add(difference, histories, rows.apply(histories.keySet()));
        } else {
            Map<String, List<TableRow>> stored = rows.apply(observations.keySet());
            Iterables.partition(observations.entrySet(), KEYS_IN_CACHE)
                    .forEach(some -> add(difference, histories(some), stored));
        }
        return difference;
    }

    private Iterator<Difference> fromTails(LongHistories known, List<String> keys) {
        return inParts(keys, known.lastBatch(), added -> {
            LongHistories.Ends ends = known.ends(added);
            Difference difference = beginDifference();
            add(difference, ends.versions(), ends.stored());
            return Iterators.concat(
                    Iterators.singletonIterator(difference),
                    whole(List.copyOf(
                            Sets.difference(added.keySet(), ends.versions().keySet()))));
        });
    }

    /** Hands on the keys' observations since that batch, for fewer keys at a time where they are many or large. */
    private Iterator<Difference> inParts(
            List<String> keys, long after, Function<Map<String, List<Observation>>, Iterator<Difference>> work) {
        return keys.isEmpty()
                ? Collections.emptyIterator()
                : Lazily.iterate(() -> staging.observations(keys, after, BYTES_AT_A_TIME)
                        .map(work)
                        .orElseGet(() -> Iterators.concat(Iterators.transform(
                                Lists.partition(keys, 1 + keys.size() / 8).iterator(),
                                part -> inParts(part, after, work)))));
    }

    /** In a hierarchy also those of all ancestors: it is folded from observations, never from stored versions. */
    private Map<String, List<Version>> histories(Collection<Map.Entry<String, List<Observation>>> observations) {
        Map<String, List<Version>> histories = new LinkedHashMap<>(2 * observations.size());
        for (var next = observations; !next.isEmpty(); ) {
            List<List<Version>> added = new ArrayList<>(next.size());
            next.forEach(entry -> {
                String key = entry.getKey();
                List<Observation> seen = entry.getValue();
                List<Statement> statements = timeline.of(seen);
                List<Version> versions = fold.versions(key, statements);
                findings.see(statements);
                if (longHistories != null) {
                    longHistories.see(key, seen);
                }
                histories.put(key, versions);
                added.add(versions);
            });
            Set<String> ancestors = new LinkedHashSet<>();
            family.references().stream()
                    .filter(Reference::toItself)
                    .forEach(reference -> ancestors.addAll(parentKeys(reference, added)));
            ancestors.removeIf(histories::containsKey);
            next = staging.observations(ancestors).entrySet();
        }
        return histories;
    }

    private Difference beginDifference() {
        parents.values().forEach(Parents::clear);
        return new Difference(table.storesEnd(), findings, changes.get());
    }

    private void add(Difference difference, Map<String, List<Version>> histories, Map<String, List<TableRow>> stored) {
        Map<Reference, Map<String, Reference.Parent>> found = new HashMap<>();
        parents.forEach(
                (reference, table) -> found.put(reference, table.of(parentKeys(reference, histories.values()))));
        family.rows(histories, found, stored)
                .forEach((key, rows) -> difference.add(key, stored.getOrDefault(key, List.of()), rows));
    }

    private static Set<String> parentKeys(Reference reference, Collection<List<Version>> histories) {
        Set<String> keys = new LinkedHashSet<>();
        for (List<Version> versions : histories) {
            for (Version version : versions) {
                String key = reference.parentKey(version.values());
                if (key != null) {
                    keys.add(key);
                }
            }
        }
        return keys;
    }
}
