package dev.varve.modelservice.console.model;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Settings;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.model.file.Declarations;
import dev.varve.model.file.ModelWriter;
import dev.varve.model.plan.PlannedChange;
import dev.varve.modelservice.apply.EditConflict;
import dev.varve.modelservice.apply.ModelApplier;
import dev.varve.modelservice.apply.ModelBusy;
import dev.varve.modelservice.console.ConsoleResponses;
import dev.varve.modelservice.console.PageLinks;
import dev.varve.modelservice.console.model.ConflictDialogs.Removal;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.model.NotFound;
import dev.varve.modelservice.queue.JobQueue;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.PlanReport;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.message.JobState;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Saves what the console's pages have edited. It writes a model file and applies that, just as {@code varve apply}
 * would.
 */
@Singleton
public class ModelSaver {
    /** How long a save waits for its migration. After that, the user is sent to the job's page. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final String FILE = "line";
    private static final Pattern PLACE = Pattern.compile("^" + FILE + ":(\\d+): ", Pattern.MULTILINE);

    private final ModelVersions models;
    private final ModelApplier applier;
    private final JobQueue jobs;
    private final ConflictDialogs conflicts;

    ModelSaver(ModelVersions models, ModelApplier applier, JobQueue jobs, ConflictDialogs conflicts) {
        this.models = models;
        this.applier = applier;
        this.jobs = jobs;
        this.conflicts = conflicts;
    }

    /**
     * A model file that is to be applied.
     *
     * @param version the model version that it was edited from
     * @param then the page to open once it is applied
     */
    public record Edit(String yaml, int version, String then) {
        Requests.Apply request(boolean force) {
            return new Requests.Apply(List.of(new Requests.Apply.File(FILE, yaml)), Map.of(), force, version);
        }
    }

    /** A call of {@link ModelApplier} that changes the model. */
    @FunctionalInterface
    private interface ModelChange {
        PlanReport start() throws InterruptedException;
    }

    @CheckedTemplate(basePath = "console/model")
    static class Templates {
        static native TemplateInstance plan(
                Edit edit, List<PlannedChange> changes, List<String> warnings, boolean loses);
    }

    /** Shows the plan and asks, unless no change has an effect on what is stored or loaded: then it saves at once. */
    public Response save(List<Source> sources, List<Entity> entities, int version, String then)
            throws InterruptedException {
        return save(new Edit(
                ModelWriter.writeWithRenames(new Model(0, 0, Settings.DEFAULT, sources, entities, List.of())),
                version,
                then));
    }

    /** The same, for a file that a form's fields have become. */
    public Response save(Edit edit) throws InterruptedException {
        // The user has never seen this file, so messages leave out its line numbers.
        PlanReport plan;
        try {
            plan = plan(edit, "");
        } catch (Refusal refusal) {
            return afterRefusal(edit, refusal);
        }
        return plan.changes().stream().anyMatch(PlannedChange::hasEffect) ? ask(edit, plan, "") : apply(edit, false);
    }

    /** Shows the plan of a file that the user has typed, and asks. */
    Response review(Edit edit) throws InterruptedException {
        try {
            return ask(edit, plan(edit, "Line $1: "), "Line $1: ");
        } catch (Refusal refusal) {
            return afterRefusal(edit, refusal);
        }
    }

    Response apply(Edit edit, boolean force) throws InterruptedException {
        try {
            return finish(start(() -> applier.apply(edit.request(force))), edit.then(), "Saved");
        } catch (EditConflict conflict) {
            return afterRefusal(edit, conflict);
        }
    }

    Response delete(String slug, int version) throws InterruptedException {
        Removal removal = new Removal("/model/edits/delete", "entity", slug);
        return remove(() -> applier.delete(slug, true, version), removal, version, "/model", "Deleted " + slug);
    }

    Response removeSource(String name, int version) throws InterruptedException {
        Removal removal = new Removal("/sources/remove", "source", name);
        return remove(() -> applier.removeSource(name, version), removal, version, "/sources", "Removed " + name);
    }

    public Response removeMirror(String name, int version) throws InterruptedException {
        Removal removal = new Removal("/mirrors/remove", "mirror", name);
        return remove(() -> applier.removeMirror(name, version), removal, version, "/mirrors", "Removed " + name);
    }

    private Response remove(ModelChange change, Removal removal, int version, String then, String what)
            throws InterruptedException {
        try {
            return finish(start(change), then, what);
        } catch (EditConflict conflict) {
            return conflicts.beforeRemoval(version, removal);
        }
    }

    private static PlanReport start(ModelChange change) throws InterruptedException {
        try {
            return change.start();
        } catch (ModelBusy busy) {
            throw new Refusal(
                    "Nothing was saved yet: Varve is " + busy.getMessage() + ". Try again once that has ended.");
        }
    }

    private Response afterRefusal(Edit edit, Refusal refusal) throws InterruptedException {
        return conflicts.afterRefusal(edit, refusal, rebased -> plan(rebased, ""));
    }

    private PlanReport plan(Edit edit, String place) throws InterruptedException {
        try {
            return applier.plan(edit.request(false));
        } catch (EditConflict | NotFound e) {
            throw e; // each has an HTTP status of its own, and names no line
        } catch (Refusal e) {
            throw new Refusal(placed(e.getMessage(), place));
        }
    }

    private static Response ask(Edit edit, PlanReport plan, String place) {
        return ConsoleResponses.dialog(Templates.plan(edit, plan.changes(), warnings(plan, place), loses(plan)));
    }

    private Response finish(PlanReport report, String then, String what) throws InterruptedException {
        if (report.job() == null) {
            return ConsoleResponses.done(then, "Nothing changed.", List.of());
        }
        Job job = jobs.await(report.job().id(), PATIENCE);
        if (!job.state().ended()) {
            return ConsoleResponses.done(
                    PageLinks.job(job.id()), "The change counts once this job has ended.", warnings(report, ""));
        }
        if (job.state() != JobState.SUCCEEDED) {
            throw new Refusal("Nothing was saved, since job " + job.id()
                    + (job.state() == JobState.CANCELLED ? " was cancelled." : " failed: " + job.error()));
        }
        return ConsoleResponses.done(
                then, what + ". The model is at version " + models.current().version() + ".", warnings(report, ""));
    }

    private static boolean loses(PlanReport plan) {
        return plan.changes().stream().anyMatch(PlannedChange::needsForce);
    }

    private static List<String> warnings(PlanReport plan, String place) {
        return plan.warnings().stream().map(warning -> placed(warning, place)).toList();
    }

    private static String placed(String message, String place) {
        return PLACE.matcher(message).replaceAll(place).replace(Declarations.NOT_IN_FILES, "");
    }
}
