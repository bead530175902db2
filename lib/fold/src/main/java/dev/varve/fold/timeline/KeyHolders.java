package dev.varve.fold.timeline;

import dev.varve.fold.observation.FileJob;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which imports hold one key while its steps are taken in order, and so which steps delete it.
 *
 * <p>A {@code clear} file that lacks the key doesn't delete it while another import lists it. Say that erp's export
 * drops the key on Monday, and crm's still has it. Then the key lives until crm's export drops it too, or crm is removed.
 */
final class KeyHolders {
    private final List<ExportListing> listings;
    private final List<Integer> holders = new ArrayList<>(1);

    /** The imports that have let go of the key without deleting it, since another listed it. */
    private final List<Integer> overruled = new ArrayList<>(0);

    private @Nullable Deferred deferred;
    private boolean deletedByFile;

    /** The sweep of a {@code clear} file that is to delete the key, and the imports whose listings put that off. */
    private record Deferred(Step sweep, List<Integer> listers) {}

    KeyHolders(List<ExportListing> listings) {
        this.listings = listings;
    }

    /** Takes a step that shows the key to exist. Returns whether that is news even where the step has no values. */
    boolean hold(Step step) {
        boolean returns = !holders.contains(step.importId()) || (deletedByFile && respectsListings(step));
        add(step.importId());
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
            return delete(step);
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

    private @Nullable Step deleteUnlessListed(Step sweep, List<Integer> listers) {
        if (listers.isEmpty()) {
            return delete(sweep);
        }
        // One that has the key only in a rejected row must be able to delete it later.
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

    /** A stream's truncate and complete snapshot don't: like its deletes, they count whatever files list. */
    private static boolean respectsListings(Step step) {
        FileJob job = step.job();
        return job != null && !job.ignoresListings();
    }
}
