package dev.varve.loadservice.load;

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

    private final Reads reads;
    private final Model model;
    private final Table table;
    private final StagingReader staging;
    private final Findings findings;
    private final Timeline timeline;
    private final Fold fold;
    private final Family family;
    private final Layout layout;
    private final Supplier<Changes> changes;
    private @Nullable LongHistories longHistories;

    Refold(
            Reads reads,
            Model model,
            Layout layout,
            StagingReader staging,
            Findings findings,
            SurrogateKeys numbers,
            Supplier<Changes> changes) {
        this.changes = changes;
        this.reads = reads;
        this.layout = layout;
        this.model = model;
        this.table = new Table(layout.entity(), model.settings());
        this.staging = staging;
        this.findings = findings;
        this.timeline = staging.timeline(layout);
        this.fold = new Fold(layout);
        this.family = new Family(layout, model.settings(), numbers);
    }

    /** From now on, long histories are folded from that run's tails. */
    void use(Tails.Run run) {
        longHistories = new LongHistories(run, layout, reads.table(table), timeline);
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
        Map<String, List<Version>> histories = histories(byKey);
        return difference(histories, empty ? Map.of() : reads.table(table).rows(histories.keySet()));
    }

    private Iterator<Difference> whole(List<String> keys) {
        return inParts(keys, 0, observations -> {
            Map<String, List<Version>> histories = histories(observations);
            return Iterators.singletonIterator(
                    difference(histories, reads.table(table).rows(histories.keySet())));
        });
    }

    private Iterator<Difference> fromTails(LongHistories known, List<String> keys) {
        return inParts(keys, known.lastBatch(), added -> {
            LongHistories.Ends ends = known.ends(added);
            return Iterators.concat(
                    Iterators.singletonIterator(difference(ends.versions(), ends.stored())),
                    whole(List.copyOf(
                            Sets.difference(added.keySet(), ends.versions().keySet()))));
        });
    }

    /** Hands on the keys' observations since that batch, for fewer keys at a time where they are many or large. */
    private Iterator<Difference> inParts(
            List<String> keys, long after, Function<Map<String, List<Observation>>, Iterator<Difference>> work) {
        Iterator<List<String>> once = keys.isEmpty() ? Collections.emptyIterator() : Iterators.singletonIterator(keys);
        return Iterators.concat(Iterators.transform(
                once,
                all -> staging.observations(all, after, BYTES_AT_A_TIME)
                        .map(work)
                        .orElseGet(() -> Iterators.concat(Iterators.transform(
                                Lists.partition(all, 1 + all.size() / 8).iterator(),
                                part -> inParts(part, after, work))))));
    }

    /** In a hierarchy also those of all ancestors: it is folded from observations, never from stored versions. */
    private Map<String, List<Version>> histories(Map<String, List<Observation>> observations) {
        Map<String, List<Version>> histories = new LinkedHashMap<>(2 * observations.size());
        for (Map<String, List<Observation>> next = observations; !next.isEmpty(); ) {
            List<List<Version>> added = new ArrayList<>(next.size());
            next.forEach((key, seen) -> {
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
            next = staging.observations(ancestors);
        }
        return histories;
    }

    private Difference difference(Map<String, List<Version>> histories, Map<String, List<TableRow>> stored) {
        Map<Reference, Map<String, Reference.Parent>> parents = new HashMap<>();
        for (Reference reference : family.references()) {
            if (!reference.toItself()) {
                Table parent = new Table(model.parentOf(reference.relationship()), model.settings());
                parents.put(reference, reads.table(parent).parents(parentKeys(reference, histories.values())));
            }
        }
        Difference difference = new Difference(table.storesEnd(), findings, changes.get());
        family.rows(histories, parents, stored)
                .forEach((key, rows) -> difference.add(key, stored.getOrDefault(key, List.of()), rows));
        return difference;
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
