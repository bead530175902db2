package dev.varve.modelservice.console.model;

import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.model.plan.PlannedChange;
import dev.varve.modelservice.apply.EditConflict;
import dev.varve.modelservice.console.ConsoleResponses;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.model.NotFound;
import dev.varve.protocol.api.PlanReport;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers an edit of something that has changed since its page was opened. A dialog says what has changed, and offers to
 * apply the edit to the current version. The page stays below it, with all that was typed.
 */
@Singleton
class ConflictDialogs {
    private final ModelVersions models;

    ConflictDialogs(ModelVersions models) {
        this.models = models;
    }

    @FunctionalInterface
    interface Planning {
        PlanReport of(ModelSaver.Edit edit) throws InterruptedException;
    }

    /**
     * The edit on the current version.
     *
     * @param obstacle why it doesn't fit that version; null if it does
     */
    public record Offer(
            ModelSaver.Edit edit,
            List<PlannedChange> changes,
            @Nullable String obstacle) {
        public boolean loses() {
            return changes.stream().anyMatch(PlannedChange::needsForce);
        }
    }

    /** The form that confirms a removal: it posts {@code field=name} to {@code action}. */
    public record Removal(String action, String field, String name) {}

    @CheckedTemplate(basePath = "console/model")
    static class Templates {
        static native TemplateInstance conflict(int base, RebasedEdit rebased, Offer offer);

        static native TemplateInstance removalConflict(
                int base, int current, List<PlannedChange> theirs, Removal removal);
    }

    /**
     * Others' changes can also make an edit invalid before it is seen to conflict, as when it still refers to a parent
     * that is gone. So this takes any refusal, and throws it again unless those changes are its cause.
     */
    Response afterRefusal(ModelSaver.Edit edit, Refusal refusal, Planning planning) throws InterruptedException {
        Model current = models.current();
        if (edit.version() == current.version() || refusal instanceof NotFound) {
            throw refusal;
        }
        RebasedEdit rebased;
        try {
            rebased = RebasedEdit.of(models.version(edit.version()), current, edit.yaml());
        } catch (Refusal unreadable) {
            throw refusal;
        }
        boolean conflicts = refusal instanceof EditConflict;
        if (!conflicts && rebased.theirs().isEmpty()) {
            throw refusal;
        }
        Offer offer = offer(new ModelSaver.Edit(rebased.yaml(), current.version(), edit.then()), planning);
        if (!conflicts && offer.obstacle() != null) {
            throw refusal;
        }
        return ConsoleResponses.dialog(Templates.conflict(edit.version(), rebased, offer));
    }

    /** Asks once more, since the removal would take their changes with it. */
    Response beforeRemoval(int base, Removal removal) {
        Model current = models.current();
        List<PlannedChange> theirs = RebasedEdit.changes(models.version(base), current, List.of(removal.name()));
        return ConsoleResponses.dialog(Templates.removalConflict(base, current.version(), theirs, removal));
    }

    private static Offer offer(ModelSaver.Edit edit, Planning planning) throws InterruptedException {
        try {
            return new Offer(edit, planning.of(edit).changes(), null);
        } catch (Refusal refusal) {
            return new Offer(edit, List.of(), refusal.getMessage());
        }
    }
}
