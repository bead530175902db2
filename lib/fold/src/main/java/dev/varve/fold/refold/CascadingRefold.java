package dev.varve.fold.refold;

import dev.varve.fold.schema.Migration;
import dev.varve.fold.version.SurrogateKeys;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The refolds of one transaction: some keys of one entity, and then the keys of its descendants whose parents moved.
 *
 * <pre>{@code
 * EntityRefold customers = cascade.begin(customer, staging, findings);
 * customers.refold(keys, null);
 * List<LoadFindings> repairs = cascade.finish(customers);
 * }</pre>
 */
public record CascadingRefold(LoadTarget target, Model model, SurrogateKeys.Occasion occasion, RefoldLimits limits) {
    /** Starts on an entity, whose keys the caller then refolds. */
    public EntityRefold begin(Entity entity, ObservationSource staging, LoadFindings findings) {
        return new EntityRefold(this, entity, staging, findings);
    }

    /** Ends the entity's refold and repairs its descendants. Returns what that wrote to each, parents first. */
    public List<LoadFindings> finish(EntityRefold first) {
        first.finish();
        List<Entity> withDescendants =
                model.graph().withDescendants(first.findings().entity());
        return inOrder(withDescendants.subList(1, withDescendants.size()), entity -> false, refold -> {}).stream()
                .filter(findings -> findings.written() > 0)
                .toList();
    }

    /**
     * Has {@code refoldAllKeys} refold each entity whose rows the new model may change, and repairs the descendants.
     * Returns the findings of every entity that was refolded or repaired, parents first.
     */
    public List<LoadFindings> migrate(Migration migration, Consumer<EntityRefold> refoldAllKeys) {
        return inOrder(model.graph().parentsFirst(), migration::refolds, refoldAllKeys);
    }

    private List<LoadFindings> inOrder(
            List<Entity> parentsFirst, Predicate<Entity> refoldsAll, Consumer<EntityRefold> refoldAllKeys) {
        List<LoadFindings> all = new ArrayList<>();
        for (Entity entity : parentsFirst) {
            boolean whole = refoldsAll.test(entity);
            if (whole || target.repairs().holds(entity)) {
                EntityRefold refold = begin(entity, target.loadedStaging(entity), new LoadFindings(entity, null));
                if (whole) {
                    refoldAllKeys.accept(refold);
                }
                refold.finish();
                all.add(refold.findings());
            }
        }
        return all;
    }
}
