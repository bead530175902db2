package dev.varve.modelservice.apply;

import dev.varve.fold.schema.Migration;
import dev.varve.fold.schema.SchemaChange;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.model.file.ModelFile;
import dev.varve.model.plan.Plan;
import dev.varve.model.plan.Planner;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.inspect.EntityRowStore;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.model.VersionTable;
import dev.varve.modelservice.queue.QueueActivity;
import dev.varve.platform.table.MigrationSql;
import dev.varve.platform.table.UserViewStore;
import dev.varve.platform.table.UserViews;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.PlanReport;
import dev.varve.protocol.api.Requests;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code varve plan}, {@code apply}, {@code delete}, {@code mirror remove} and {@code source remove}. It plans a
 * change against the current model, checks it, and hands it to {@link VersionProposer}.
 */
@Singleton
public class ModelApplier {
    /** How long one request waits for its turn; short enough for any proxy on the way. */
    private static final Duration TURN = Duration.ofSeconds(5);

    private final VersionProposer proposer;
    private final ImportPastStore importPasts;
    private final ModelDatabase database;
    private final ModelVersions models;
    private final VersionTable versions;
    private final EntityRowStore tables;
    private final DatabaseChecks databases;
    private final MirrorTargetChecks mirrors;
    private final QueueActivity activity;

    ModelApplier(
            VersionProposer proposer,
            ImportPastStore importPasts,
            ModelDatabase database,
            ModelVersions models,
            VersionTable versions,
            EntityRowStore tables,
            DatabaseChecks databases,
            MirrorTargetChecks mirrors,
            QueueActivity activity) {
        this.proposer = proposer;
        this.importPasts = importPasts;
        this.database = database;
        this.models = models;
        this.versions = versions;
        this.tables = tables;
        this.databases = databases;
        this.mirrors = mirrors;
        this.activity = activity;
    }

    public PlanReport plan(Requests.Apply request) throws InterruptedException {
        Model current = models.current();
        Plan plan = plan(current, request);
        return report(current, plan, checkOutside(current, plan.next()));
    }

    /** The report's job ends when the tables are migrated. */
    public PlanReport apply(Requests.Apply request) throws InterruptedException {
        return change(null, current -> {
            Plan plan = plan(current, request);
            if (!request.force()) {
                refuseLosses(plan);
            }
            return plan;
        });
    }

    public PlanReport delete(String name, boolean force, @Nullable Integer base) throws InterruptedException {
        return change(name, current -> {
            Entity entity = ModelVersions.entity(current, name);
            Plan plan = Planner.delete(current, entity.slug());
            refuseConflicts(base, current, plan);
            if (!force) {
                refuseInUse(current, entity);
            }
            return plan;
        });
    }

    public PlanReport removeMirror(String name, @Nullable Integer base) throws InterruptedException {
        return change(null, current -> {
            Plan plan = Planner.removeMirror(
                    current, ModelVersions.mirror(current, name).name());
            refuseConflicts(base, current, plan);
            return plan;
        });
    }

    public PlanReport removeSource(String name, @Nullable Integer base) throws InterruptedException {
        return change(null, current -> {
            Plan plan = Planner.removeSource(current, ModelVersions.source(current, name));
            refuseConflicts(base, current, plan);
            return plan;
        });
    }

    /**
     * A plan is valid only for the version that it was made for, so it is made again if another change got in first.
     */
    private PlanReport change(@Nullable String deleted, Function<Model, Plan> planner) throws InterruptedException {
        while (true) {
            VersionTable.Latest base = activity.await(TURN, versions::latest, latest -> latest.openJob() == 0);
            Model current = models.current();
            if (base.openJob() != 0) {
                proposer.requireOvertaking(
                        base.openJob(),
                        current,
                        model -> planner.apply(model.withLastId(base.lastId())).next());
            }
            Plan plan = planner.apply(current.withLastId(base.lastId()));
            if (plan.changes().isEmpty()) {
                return report(current, plan, databases.reviewColumns(current));
            }
            PlanReport report = report(current, plan, checkOutside(current, plan.next()));
            Model next = plan.next().withRemovalsSince(current, database.now());
            Optional<Job> job =
                    proposer.propose(base, next, deleted == null ? null : ModelVersions.entity(current, deleted));
            if (job.isPresent()) {
                return new PlanReport(report.version(), report.changes(), report.warnings(), report.sql(), job.get());
            }
        }
    }

    /** Checks the sources' databases and the mirrors' targets that the change begins to use. Returns the warnings. */
    private List<String> checkOutside(Model current, Model next) throws InterruptedException {
        List<String> warnings = new ArrayList<>(databases.check(current, next));
        warnings.addAll(mirrors.check(current, next));
        return warnings;
    }

    /** Synchronized, since a few lines of YAML aliases can expand to take as much of the heap as the largest model. */
    private synchronized Plan plan(Model current, Requests.Apply request) {
        List<ModelFile> files = request.files().stream()
                .map(file -> new ModelFile(file.name(), file.text()))
                .toList();
        Plan plan = Planner.plan(current, files, request.variables(), importPasts.under(current));
        refuseConflicts(request.base(), current, plan);
        return plan;
    }

    private void refuseConflicts(@Nullable Integer base, Model current, Plan plan) {
        if (base != null) {
            EditConflict.check(models.version(base), current, plan.next());
        }
    }

    private static void refuseLosses(Plan plan) {
        if (plan.needsForce()) {
            throw new Refusal(
                    "Nothing was applied, since these changes lose data or surrogate keys, or split histories.\n\n"
                            + plan.changes().stream()
                                    .map(change -> change.text(true))
                                    .collect(Collectors.joining("\n"))
                            + "\n\nIf that is what you want, apply again with --force.");
        }
    }

    private void refuseInUse(Model model, Entity entity) {
        List<String> holds = new ArrayList<>();
        if (tables.hasRows(model, entity)) {
            holds.add("rows");
        }
        entity.imports().stream()
                .filter(anImport -> anImport.source() != null)
                .forEach(anImport -> holds.add("the import '" + anImport.name() + "'"));
        if (!holds.isEmpty()) {
            throw new Refusal(entity.slug() + " has " + String.join(" and ", holds)
                    + ". To delete it with its whole history, add --force.");
        }
    }

    /** Users' views that are in the way are only warned of here. The migration looks for them again, and refuses. */
    private PlanReport report(Model current, Plan plan, List<String> more) {
        List<SchemaChange> changes = new Migration(current, plan.next()).changes();
        UserViews views = database.jdbi().withHandle(handle -> new UserViewStore(handle).before(changes));
        List<String> warnings = new ArrayList<>(plan.warnings());
        warnings.addAll(more);
        warnings.addAll(views.inTheWay());
        return new PlanReport(current.version(), plan.changes(), warnings, MigrationSql.of(changes, views), null);
    }
}
