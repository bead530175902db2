package dev.varve.modelservice.job;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.queue.JobQueue;
import dev.varve.modelservice.queue.JobTable;
import dev.varve.modelservice.queue.StoredJob;
import dev.varve.modelservice.queue.UploadTable;
import dev.varve.modelservice.queue.Uploads;
import dev.varve.protocol.api.FileImport;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.message.Task;
import dev.varve.protocol.message.Upload;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Makes the jobs that read files. */
@Singleton
public class FileJobs {
    private final ModelDatabase database;
    private final ModelVersions models;
    private final JobQueue jobs;
    private final JobTable table;
    private final Uploads uploads;

    FileJobs(ModelDatabase database, ModelVersions models, JobQueue jobs, JobTable table, Uploads uploads) {
        this.database = database;
        this.models = models;
        this.jobs = jobs;
        this.table = table;
        this.uploads = uploads;
    }

    /** Refuses whatever {@link #load} would, so that no file is sent in vain. */
    public void preflight(String name, Requests.Preflight request) {
        Model model = models.current();
        Entity entity = ModelVersions.entity(model, name);
        FileLoadSettings.of(model, entity, request.file(), request.aliases(), request.options(), database.now());
    }

    public Job load(String name, Requests.Load request) {
        List<Long> ids = new ArrayList<>(request.joined().values());
        ids.add(request.upload());
        return taking(ids, model -> {
            Entity entity = ModelVersions.entity(model, name);
            UploadTable.Stored upload = uploads.free(request.upload());
            Map<String, Upload> joined = new HashMap<>();
            request.joined()
                    .forEach((alias, id) -> joined.put(alias, uploads.free(id).file()));
            Requests.LoadOptions options = request.options();
            FileLoadSettings choice =
                    FileLoadSettings.of(model, entity, upload.file().name(), joined.keySet(), options, database.now());

            StoredJob job = jobs.create(Job.Kind.LOAD, entity, options.dryRun());
            job.runs(choice.fileImport());
            job.reads(upload, choice.at());
            table.loaded(entity.id(), upload.digest())
                    .ifPresent(
                            earlier -> job.warn(List.of("This file was loaded before, by job " + earlier.id() + ".")));
            return jobs.enqueue(
                    job,
                    model,
                    entity,
                    new Task.LoadFile(
                            choice.fileImport().id(),
                            upload.file(),
                            joined,
                            choice.at(),
                            choice.mode(),
                            choice.clear(),
                            choice.distinct(),
                            options.force()));
        });
    }

    public Job adopt(String name, Requests.Adopt request) {
        return taking(List.of(request.upload()), model -> {
            Entity entity = ModelVersions.entity(model, name);
            UploadTable.Stored upload = uploads.free(request.upload());
            String importName = request.importName();
            Import fileImport = importName == null ? onlyImport(entity) : FileLoadSettings.named(entity, importName);

            StoredJob job = jobs.create(Job.Kind.ADOPT, entity, request.dryRun());
            job.runs(fileImport);
            job.reads(upload, null);
            return jobs.enqueue(
                    job,
                    model,
                    entity,
                    new Task.Adopt(
                            fileImport.id(), upload.file(), request.validFrom(), request.validTo(), request.sk()));
        });
    }

    /** The declared ones, parents before their children. */
    public List<FileImport> fileImports() {
        Model model = models.current();
        return model.graph().parentsFirst().stream()
                .flatMap(entity -> model.fileImports(entity).stream()
                        .filter(fileImport -> fileImport.source() != null)
                        .map(fileImport -> new FileImport(
                                entity.slug(),
                                fileImport.name(),
                                fileImport.from(),
                                fileImport.joins().stream()
                                        .collect(Collectors.toMap(Import.Join::alias, Import.Join::from)))))
                .toList();
    }

    /** The uploads go to the job or, if there is none, away. */
    private Job taking(List<Long> ids, Function<Model, Job> enqueue) {
        try {
            return database.inTransaction(() -> {
                Job job = enqueue.apply(models.hold());
                uploads.give(ids, job.id());
                return job;
            });
        } catch (RuntimeException e) {
            uploads.discard(ids);
            throw e;
        }
    }

    /** The implicit import counts only where the user has declared none. */
    private static Import onlyImport(Entity entity) {
        List<Import> declared = entity.imports().stream()
                .filter(fileImport -> fileImport.source() != null)
                .toList();
        if (declared.size() > 1) {
            throw FileLoadSettings.ambiguous(entity, declared);
        }
        return (declared.isEmpty() ? entity.imports() : declared).get(0);
    }
}
