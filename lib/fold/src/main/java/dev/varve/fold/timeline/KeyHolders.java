package dev.varve.fold.timeline;

import dev.varve.fold.observation.FileJob;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which steps delete a key, while its steps are taken in order. An import <em>holds</em> a key from when it
 * states the key until it deletes it, and a {@code clear} file deletes only keys that its import holds.
 *
 * <p>A {@code clear} file that lacks the key doesn't delete it while another import's last export lists it. Say that
 * erp's export drops the key on Monday, and crm's still has it. Then the key lives until crm's export drops it too, or
 * the import crm is removed.
 *
 * <p>A row that fails its import's {@code where} counts as one that a {@code clear} file lacks. It doesn't exist for that
 * import, so the event that deletes it deletes nothing either.
 */
final class KeyHolders {
    private final List<ExportListing> listings;
    private final List<Integer> holders = new ArrayList<>(1);

    /** The imports whose {@code clear} file lacked the key but did not delete it, since another import listed it. */
    private final List<Integer> overruled = new ArrayList<>(0);

    /** The imports whose row has failed their {@code where}, and has not passed since. */
    private final List<Integer> filtering = new ArrayList<>(0);

    private @Nullable Step lastStated;
    private @Nullable Deferred deferred;
    private boolean deletedByFile;

    /** A {@code clear} file whose delete is put off, and the imports whose exports list the key and so put it off. */
    private record Deferred(Step sweep, List<Integer> listers) {}

    KeyHolders(List<ExportListing> listings) {
        this.listings = listings;
    }

    /**
     * Takes a step that shows the key to exist. Returns whether it brings the key, or brings it back, to its import.
     */
    boolean hold(Step step) {
        boolean returns = !holders.contains(step.importId()) || (deletedByFile && respectsListings(step));
        add(step.importId());
        filtering.remove(Integer.valueOf(step.importId()));
        lastStated = step.action() == Step.Action.STATE ? step : lastStated;
        if (returns || step.action() == Step.Action.STATE) {
            deletedByFile = false;
            // The import brings the key back, as it would have if the sweep had deleted it.
            if (deferred != null && !deferred.listers().contains(step.importId())) {
                deferred = null;
            }
        }
        return returns;
    }

    /** Takes a delete, a sweep or an import's removal. If the key is deleted now, returns the step that is the cause. */
    @Nullable
    Step release(Step step) {
        if (step.action() == Step.Action.REMOVAL) {
            return deferred == null ? null : deleteUnlessListed(deferred.sweep(), listers(step.time()));
        }
        Integer importId = step.importId();
        boolean held = holders.remove(importId);
        if (step.action() == Step.Action.DELETE) {
            return step.job() == null && filtering.contains(importId) ? null : delete(step);
        }
        if (step.filtered()) {
            if (!filtering.contains(importId)) {
                filtering.add(importId);
            }
            if (isTakenOver(step)) {
                return null;
            }
        }
        if (!respectsListings(step)) {
            // A late file must not take away a delete that the first release has stored.
            return overruled.remove(importId) || held ? delete(step) : null;
        }
        if (!held) {
            return null;
        }
        List<Integer> others = listers(step.time());
        others.removeIf(importId::equals);
        return deleteUnlessListed(step, others);
    }

    /**
     * Whether another import has stated the key in the same instant. If two imports split a table by their filters, a
     * row thus moves from one to the other without a delete, whichever of them is first in order.
     */
    private boolean isTakenOver(Step filtered) {
        return lastStated != null
                && lastStated.time() == filtered.time()
                && lastStated.importId() != filtered.importId();
    }

    private @Nullable Step deleteUnlessListed(Step sweep, List<Integer> listers) {
        if (listers.isEmpty()) {
            return delete(sweep);
        }
        // An import that lists the key only in a rejected row now holds it too, so that it can delete it later.
        listers.forEach(this::add);
        if (!overruled.contains(sweep.importId())) {
            overruled.add(sweep.importId());
        }
        deferred = new Deferred(sweep, listers);
        return null;
    }

    private Step delete(Step cause) {
        deferred = null;
        deletedByFile = cause.action() == Step.Action.SWEEP && cause.job() != null;
        return cause;
    }

    private void add(Integer importId) {
        if (!holders.contains(importId)) {
            holders.add(importId);
        }
    }

    private List<Integer> listers(long time) {
        List<Integer> imports = new ArrayList<>(1);
        for (ExportListing listing : listings) {
            if (listing.covers(time)) {
                imports.add(listing.importId());
            }
        }
        return imports;
    }

    /**
     * Whether the step yields to other imports' exports. A stream's truncate or snapshot doesn't, just as its deletes
     * don't.
     */
    private static boolean respectsListings(Step step) {
        FileJob job = step.job();
        return job != null && !job.ignoresListings();
    }
}
