package dev.varve.fold.timeline;

import dev.varve.fold.observation.Origin;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Where an import reads several tables, a key belongs to the one that wrote it last. So a key that is copied to another
 * shard stays alive when its old shard deletes it or is truncated.
 */
final class ShardOwnership {
    private ShardOwnership() {}

    /** One key's steps of one import, without the deletes and truncates of tables that the key doesn't belong to. */
    static List<Step> withoutForeignDeletes(List<Step> steps) {
        if (ofOneTable(steps)) {
            return steps;
        }
        steps.sort(Step.ORDER);
        List<Step> kept = new ArrayList<>(steps.size());
        Set<Long> writers = new HashSet<>();
        long owner = Origin.UNKNOWN_TABLE;
        for (Step step : steps) {
            long table = Origin.tableOf(step.origin());
            if (step.action() == Step.Action.STATE) {
                writers.add(table);
                owner = table;
            }
            // A delete from a table that never wrote the key still counts: the key's table may have been renamed.
            if (Origin.maybeSameTable(owner, table)
                    || (step.action() != Step.Action.SWEEP && !writers.contains(table))) {
                kept.add(step);
            }
        }
        return kept;
    }

    private static boolean ofOneTable(List<Step> steps) {
        for (int i = 1; i < steps.size(); i++) {
            if (Origin.tableOf(steps.get(i).origin())
                    != Origin.tableOf(steps.get(0).origin())) {
                return false;
            }
        }
        return true;
    }
}
