package dev.varve.loadservice.load;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.version.ParentReference;
import dev.varve.fold.version.RowBuilder;
import dev.varve.fold.version.SurrogateKeys;
import dev.varve.fold.version.TableRow;
import dev.varve.fold.version.Version;
import dev.varve.loadservice.table.KeyListStore;
import dev.varve.model.Model;
import dev.varve.platform.table.EntityTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Finds the parents and ancestors of some keys' versions, and makes their rows with them. It serves one thread. */
final class Relatives {
    private final RowBuilder family;
    private final Map<ParentReference, Parents> parents = new HashMap<>();

    Relatives(KeyListStore reads, Model model, RowLayout layout, SurrogateKeys numbers) {
        this.family = new RowBuilder(layout, model.settings(), numbers);
        for (ParentReference reference : family.references()) {
            if (!reference.toItself()) {
                EntityTable parent = new EntityTable(model.parentOf(reference.relationship()), model.settings());
                parents.put(reference, new Parents(reads.table(parent)));
            }
        }
    }

    boolean hierarchy() {
        return family.hierarchy();
    }

    /**
     * Those histories, and in a hierarchy also those of all their ancestors, which {@code fold} gives for some keys. A
     * hierarchy is folded from observations, never from stored versions.
     */
    Map<String, List<Version>> withAncestors(
            Map<String, List<Version>> histories, Function<Set<String>, Map<String, List<Version>>> fold) {
        if (!hierarchy()) {
            return histories;
        }
        Map<String, List<Version>> all = new LinkedHashMap<>();
        for (Map<String, List<Version>> added = histories; !added.isEmpty(); ) {
            all.putAll(added);
            Set<String> ancestors = new LinkedHashSet<>();
            for (ParentReference reference : family.references()) {
                if (reference.toItself()) {
                    ancestors.addAll(parentKeys(reference, added.values()));
                }
            }
            ancestors.removeIf(all::containsKey);
            added = fold.apply(ancestors);
        }
        return all;
    }

    /** The rows that each key should have. If the budget is exceeded, no surrogate key has been used up. */
    Map<String, List<TableRow>> rows(
            Map<String, List<Version>> histories, Map<String, List<TableRow>> stored, MemoryBudget budget) {
        Map<ParentReference, Map<String, ParentReference.Parent>> found = new HashMap<>();
        parents.forEach((reference, table) ->
                found.put(reference, table.of(parentKeys(reference, histories.values()), budget)));
        return family.rows(histories, found, stored, budget::spend);
    }

    /** Call it with each new budget, since the parents that were looked up count against the old one. */
    void forgetParents() {
        parents.values().forEach(Parents::clear);
    }

    private static Set<String> parentKeys(ParentReference reference, Collection<List<Version>> histories) {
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
