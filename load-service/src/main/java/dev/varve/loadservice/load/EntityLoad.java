package dev.varve.loadservice.load;

import dev.varve.core.ddl.Table;
import dev.varve.core.fold.Family;
import dev.varve.core.fold.Fold;
import dev.varve.core.fold.Layout;
import dev.varve.core.fold.Observation;
import dev.varve.core.fold.Reference;
import dev.varve.core.fold.Statement;
import dev.varve.core.fold.SurrogateKeys;
import dev.varve.core.fold.SurrogateKeys.Occasion;
import dev.varve.core.fold.TableRow;
import dev.varve.core.fold.Timeline;
import dev.varve.core.fold.Version;
import dev.varve.core.model.Entity;
import dev.varve.core.model.Model;
import dev.varve.loadservice.sql.EntityReader;
import dev.varve.loadservice.sql.EntityWriter;
import dev.varve.loadservice.sql.LoadTransaction;
import dev.varve.platform.sql.StagingReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Folds keys of one entity again, some thousands at a time, and writes what differs from its table. */
final class EntityLoad {
    /** From this many rows on, a first load builds the indexes afterwards. */
    private static final int MANY_ROWS = 50_000;

    private final LoadTransaction transaction;
    private final Model model;
    private final Entity entity;
    private final StagingReader staging;
    private final Findings findings;
    private final Timeline timeline;
    private final Fold fold;
    private final Family family;
    private final EntityReader reader;
    private final EntityWriter writer;
    private final List<Entity> children;
    private long lastSurrogateKey;

    EntityLoad(
            LoadTransaction transaction,
            Model model,
            Entity entity,
            StagingReader staging,
            Findings findings,
            Occasion occasion) {
        Layout layout = new Layout(entity);
        this.transaction = transaction;
        this.model = model;
        this.entity = entity;
        this.staging = staging;
        this.findings = findings;
        this.timeline = staging.timeline(layout);
        this.fold = new Fold(layout);
        this.family =
                new Family(layout, model.settings(), new SurrogateKeys(layout, occasion, () -> ++lastSurrogateKey));
        this.reader = transaction.reader(table(entity));
        this.writer = transaction.writer(table(entity));
        this.children = Lineage.children(model, entity);
        // A row that was inserted by hand may hold the next number.
        this.lastSurrogateKey = Math.max(transaction.lastSurrogateKey(entity.id()), reader.highestSurrogateKey());
    }

    /** Fills the empty table in one pass over staging, which holds one row for each key. */
    void fill(long rows) {
        boolean hierarchy = children.contains(entity);
        Runnable pass = () -> staging.scan(LoadTransaction.KEYS_AT_A_TIME, observations -> {
            Map<String, List<Observation>> byKey = new LinkedHashMap<>(2 * observations.size());
            observations.forEach(observation -> byKey.put(observation.key(), List.of(observation)));
            Map<String, List<Version>> histories = histories(byKey);
            write(histories, hierarchy ? reader.rows(histories.keySet()) : Map.of());
        });
        if (rows >= MANY_ROWS && !hierarchy) {
            writer.withoutIndexes(pass);
        } else {
            pass.run();
        }
    }

    /** Must come before an adopted table's keys are folded. */
    void numberAboveAdoptedKeys() {
        lastSurrogateKey = Math.max(lastSurrogateKey, staging.highestAdoptedKey());
    }

    void fold(Collection<String> keys) {
        Map<String, List<Version>> histories = histories(staging.observations(keys));
        write(histories, reader.rows(histories.keySet()));
    }

    /** Removes the rows of the keys with those digests. In a dry run staging still has their observations. */
    void erase(Collection<String> digests) {
        List<String> keys = reader.keysWithDigests(digests);
        staging.leaveOut(keys);
        fold(keys);
    }

    /** Every key that staging or the table has. */
    void foldAll() {
        reader.allKeys(staging, this::fold);
    }

    /** Folds the keys whose parents have changed, and must end each load. */
    void finish() {
        transaction.repairs().drain(entity, this::fold);
        transaction.saveLastSurrogateKey(entity.id(), lastSurrogateKey);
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

    private void write(Map<String, List<Version>> histories, Map<String, List<TableRow>> stored) {
        Map<Reference, Map<String, Reference.Parent>> parents = new HashMap<>();
        for (Reference reference : family.references()) {
            if (!reference.toItself()) {
                EntityReader parent = transaction.reader(table(model.parentOf(reference.relationship())));
                parents.put(reference, parent.parents(parentKeys(reference, histories.values())));
            }
        }
        Difference difference = new Difference(table(entity).storesEnd(), findings);
        family.rows(histories, parents, stored)
                .forEach((key, rows) -> difference.add(key, stored.getOrDefault(key, List.of()), rows));
        writer.write(difference.changes());
        children.forEach(child -> transaction.repairs().add(table(child), entity, difference.movedKeys()));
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

    private Table table(Entity of) {
        return new Table(of, model.settings());
    }
}
