package dev.varve.modelservice.job;

import com.google.common.collect.Lists;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Keywords;
import dev.varve.model.Model;
import dev.varve.model.Relationship;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.model.error.Remedy;
import dev.varve.model.value.KeyText;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.model.KeyArguments;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.queue.JobDefinition;
import dev.varve.modelservice.queue.JobQueue;
import dev.varve.modelservice.queue.JobTable;
import dev.varve.modelservice.queue.ShownJob;
import dev.varve.modelservice.queue.StoredJob;
import dev.varve.modelservice.queue.Uploads;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Checks requests and queues the jobs that correct history (correct, undo, forget, check, retry, reprocess), or pause and resume
 * streams.
 */
@Singleton
public class CorrectionJobs {
    private final ModelDatabase database;
    private final ModelVersions models;
    private final JobQueue jobs;
    private final JobTable table;
    private final Uploads uploads;

    CorrectionJobs(ModelDatabase database, ModelVersions models, JobQueue jobs, JobTable table, Uploads uploads) {
        this.database = database;
        this.models = models;
        this.jobs = jobs;
        this.table = table;
        this.uploads = uploads;
    }

    /** The key, the values and the reason are stored only in the job's order and in staging, where a forget finds them. */
    public Job correct(String name, Requests.Correct request) {
        return onEntity(name, (model, entity) -> {
            Task task = CorrectionRequests.task(entity, request, database.now());
            return jobs.enqueue(jobs.define(Job.Kind.CORRECT, entity, request.dryRun()), List.of(), model, task);
        });
    }

    public Job undo(long id, Requests.Undo request) {
        return database.inTransaction(() -> {
            Model model = models.hold();
            StoredJob target = jobs.lock(id);
            checkUndoable(model, ShownJob.of(target).toApi());
            Entity entity = Optional.ofNullable(target.definition().entityId())
                    .flatMap(model::entity)
                    .orElseThrow(() -> new Refusal("The entity of job " + id + " was deleted."));
            JobDefinition job =
                    jobs.define(Job.Kind.UNDO, entity, request.dryRun()).undoing(target.definition());
            return jobs.enqueue(job, List.of(), model, new Task.Undo(id));
        });
    }

    /** The key is stored only in the job's order, which is deleted when the job ends. */
    public Job forget(String name, Requests.Forget request) {
        return onEntity(name, (model, entity) -> {
            Task task = new Task.Forget(KeyText.join(KeyArguments.parts(entity, request.key())), database.now());
            if (!request.dryRun()) {
                uploads.discardPreviewed();
            }
            return jobs.enqueue(
                    jobs.define(Job.Kind.FORGET, entity, request.dryRun()), outOfReach(model, entity), model, task);
        });
    }

    /** A check that doesn't repair is a dry run. */
    public Job check(String name, Requests.Check request) {
        return enqueue(name, Job.Kind.CHECK, !request.repair(), new Task.Check());
    }

    public Job retry(String name, Requests.Retry request) {
        if (request.dryRun()) {
            refuseIfOnlyReading(
                    name, "a retry has no dry run: it has the import read them again. Leave out --dry-run.");
        }
        return onStreams(name, Job.Kind.RETRY, request.dryRun(), new Task.Retry());
    }

    public Job reprocess(String name, Requests.Reprocess request) {
        String since = request.since();
        if (request.clears()) {
            return upgradeClears(name, request);
        }
        if (request.respell() && since != null) {
            throw new Refusal("--respell covers the entity's whole history. Leave out --since.");
        }
        refuseIfOnlyReading(
                name,
                "there is nothing to reprocess: it always follows their whole past, by today's model. Reprocess those"
                        + " entities, or try its rejects again with " + Remedy.RETRY.of(name) + ".");
        Task task = request.respell()
                ? new Task.Respell()
                : new Task.Reprocess(since == null ? null : TimeOptions.parse("--since", since));
        return onStreams(name, Job.Kind.REPROCESS, request.dryRun(), task);
    }

    public Job resync(String name) {
        return onEntity(name, (model, entity) -> {
            if (entity.imports().stream().noneMatch(model::readsDatabase)) {
                throw new Refusal(
                        entity.slug() + " has no import from a captured database, so there is no table to read"
                                + " again. " + insteadOfResync(model, entity));
            }
            return jobs.enqueue(jobs.define(Job.Kind.RESYNC, entity, false), List.of(), model, new Task.Resync());
        });
    }

    private static String insteadOfResync(Model model, Entity entity) {
        if (!model.readingImports(entity).isEmpty()) {
            return "It follows the entities that it reads, so resync those.";
        }
        return model.streamImports(entity).isEmpty()
                ? "To bring it in line with its source, load a full export with --clear."
                : "Have the topic's producer send a new snapshot, with `snapshots: complete` in the import.";
    }

    /** Pauses the stream of that import, or without one all of the entity's streams. */
    public Job pause(String name, @Nullable String importName) {
        return steer(name, importName, Job.Kind.PAUSE, Task.Pause::new);
    }

    public Job resume(String name, @Nullable String importName, Requests.Resume request) {
        return steer(name, importName, Job.Kind.RESUME, importId -> new Task.Resume(importId, request.skipLost()));
    }

    private Job steer(String name, @Nullable String importName, Job.Kind kind, Function<@Nullable Integer, Task> task) {
        if (importName == null) {
            return onStreams(name, kind, false, task.apply(null));
        }
        return onEntity(name, (model, entity) -> {
            Import stream = FileLoadSettings.named(entity, importName);
            if (!model.streamImports(entity).contains(stream)) {
                throw new Refusal("The import '" + stream.name() + "' of " + entity.slug()
                        + " reads files, so there is nothing to " + Keywords.of(kind) + ".");
            }
            JobDefinition job = jobs.define(kind, entity, false).streaming(stream);
            return jobs.enqueue(job, List.of(), model, task.apply(stream.id()));
        });
    }

    private Job upgradeClears(String name, Requests.Reprocess request) {
        if (request.since() != null || request.respell()) {
            throw new Refusal(
                    "--clears covers all of the entity's files, and reads no topics. Leave out --since and --respell.");
        }
        return enqueue(name, Job.Kind.REPROCESS, request.dryRun(), new Task.UpgradeClears());
    }

    private Job enqueue(String name, Job.Kind kind, boolean dryRun, Task task) {
        return onEntity(
                name, (model, entity) -> jobs.enqueue(jobs.define(kind, entity, dryRun), List.of(), model, task));
    }

    /** Refuses an entity that has streams, but none that reads topics. */
    private void refuseIfOnlyReading(String name, String consequence) {
        Model model = models.current();
        Entity entity = ModelVersions.entity(model, name);
        List<Import> streams = model.streamImports(entity);
        if (!streams.isEmpty() && streams.stream().allMatch(model::readsEntities)) {
            throw new Refusal(entity.slug() + " reads other entities, so " + consequence);
        }
    }

    /** Runs the work in a transaction during which the model can't change. */
    private Job onEntity(String name, BiFunction<Model, Entity, Job> work) {
        return database.inTransaction(() -> {
            Model model = models.hold();
            return work.apply(model, ModelVersions.entity(model, name));
        });
    }

    /** As {@link #enqueue}, but refuses an entity that has no stream. */
    private Job onStreams(String name, Job.Kind kind, boolean dryRun, Task task) {
        return onEntity(name, (model, entity) -> {
            if (model.streamImports(entity).isEmpty()) {
                throw new Refusal(entity.slug()
                        + " has no import from topics, a database or other entities, so there is nothing to "
                        + Keywords.of(kind)
                        + ". A file's job is taken back with `varve undo`, and run again with `varve load`.");
            }
            return jobs.enqueue(jobs.define(kind, entity, dryRun), List.of(), model, task);
        });
    }

    private void checkUndoable(Model model, Job target) {
        String job = "Job " + target.id();
        if (model.importOfStream(target.id()).filter(model::readsEntities).isPresent()) {
            throw new Refusal(job + " is a stream that follows the entities that it reads. Undo the job there, and "
                    + target.entity() + " follows.");
        }
        if (target.kind() == Job.Kind.STREAM) {
            throw new Refusal(job + " is a stream, and only a file's job can be undone. To mend what a stream loaded,"
                    + " change its import and run `varve reprocess " + target.entity() + "`.");
        }
        if (!target.kind().undoable()) {
            throw new Refusal(job + " is of the kind " + Keywords.of(target.kind())
                    + ". Only a load, an adopt or a correct can be undone.");
        }
        if (target.state() == JobState.UNDONE) {
            throw new Refusal(job + " was already " + target.detail() + ".");
        }
        if (!target.state().ended()) {
            throw new Refusal(job + " has not ended. Wait for it, or use " + Remedy.CANCEL.of(target.id()) + ".");
        }
        if (target.state() != JobState.SUCCEEDED || target.dryRun()) {
            throw new Refusal(job + " changed nothing (" + (target.dryRun() ? "dry run" : Keywords.of(target.state()))
                    + "), so there is nothing to undo.");
        }
        table.openUndo(target.id()).ifPresent(undo -> {
            throw new Refusal(job + " is being undone by job " + undo + ".");
        });
    }

    /** The warnings of a forget, which name the places from which it can't erase the key. */
    private List<String> outOfReach(Model model, Entity entity) {
        List<String> notes = new ArrayList<>();
        notes.add("Out of reach are backups, PostgreSQL's WAL, the deleted rows' bytes until a vacuum has freed them"
                + " for reuse, and the deleted records' bytes in Kafka's files until their retention ends.");
        notes.add("Rejects whose key could not be read stay, as do uploads that still wait for their job.");
        for (Import anImport : model.streamImports(entity)) {
            if (model.readsEntities(anImport)) {
                notes.add("The rows that it read from " + String.join(", ", anImport.sideNames())
                        + " stay there, until you forget them too.");
                continue;
            }
            notes.add("The events of " + anImport.from() + " stay in their topic until its retention ends. Varve drops"
                    + " them if they are read again.");
            if (model.sourceOf(anImport) instanceof Source.Database) {
                notes.add("Varve keeps the primary key of the row in " + anImport.from()
                        + " until the source deletes it.");
            }
        }
        List<Entity> readers = model.graph().allReadersOf(entity);
        if (!readers.isEmpty()) {
            notes.add("The erasure reaches " + String.join(", ", Lists.transform(readers, Entity::slug))
                    + " after this job, as soon as their streams run. `varve wait` waits for that.");
        }
        if (table.hasHadMirror()) {
            notes.add("Of mirrors, out of reach are their targets' backups and logs, what others have read from them, a"
                    + " topic's earlier records until Kafka has compacted it, and copies that are no longer kept up, as"
                    + " after `varve mirror remove`.");
        }
        for (Entity child : model.entities()) {
            for (Relationship relationship : child.relationships()) {
                if (relationship.to().equals(entity.slug())) {
                    String which = readers.contains(child) ? " that outlast the erasure" : "";
                    notes.add("Rows of " + child.slug() + which + " keep the key in "
                            + String.join(", ", relationship.via()) + "; their references become -1.");
                }
            }
        }
        return notes;
    }
}
