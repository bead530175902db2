package dev.varve.modelservice.authoring;

import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.queue.Uploads;
import dev.varve.protocol.api.Draft;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.message.Query;
import dev.varve.protocol.message.Upload;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Serves {@code varve init}: writes a first model for a file, a table, or a mart of an entity. */
@Singleton
public class ModelDrafts {
    private final ModelVersions models;
    private final Uploads uploads;
    private final SourceQuestions sources;

    ModelDrafts(ModelVersions models, Uploads uploads, SourceQuestions sources) {
        this.models = models;
        this.uploads = uploads;
        this.sources = sources;
    }

    public Draft draft(Requests.Init request) throws InterruptedException {
        String source = request.source();
        String table = request.table();
        Long upload = request.upload();
        if (upload != null) {
            return uploads.useOnce(upload, file -> ofFile(file, source));
        }
        if (source == null || table == null) {
            throw new Refusal("Give either an upload, or a source and a table.");
        }
        Source named = ModelVersions.source(models.current(), source);
        if (named instanceof Source.Entities entities) {
            return ofEntity(entities, table);
        }
        if (!(named instanceof Source.Database database)) {
            throw new Refusal("The source '" + source + "' is no database, so it has no tables to describe.");
        }
        Query.Shape shape = sources.ask(new Query.DescribeTable(database, database.table(table)), 0);
        return new EntityDrafter(models.current(), shape).table(database, table);
    }

    /** The model's source of entities. If it has none, this is a new one, which is saved with the first import from it. */
    public static Source.Entities sourceOfEntities(Model model) {
        return model.sources().stream()
                .filter(Source.Entities.class::isInstance)
                .map(Source.Entities.class::cast)
                .findFirst()
                .orElseGet(() -> new Source.Entities(
                        EntityDrafter.unused("core", name -> model.source(name).isPresent())));
    }

    public Draft ofEntity(Source.Entities source, String slug) {
        Model model = models.current();
        return EntityDrafter.mart(model, source, ModelVersions.entity(model, slug));
    }

    /** Leaves the upload as it is. Without a source, the file's format is detected. */
    public Draft ofFile(Upload file, @Nullable String source) throws InterruptedException {
        Source.Files settings = sources.files(source);
        Query.Shape shape = sources.ask(new Query.DescribeFile(settings, file.id()), file.bytes());
        return new EntityDrafter(models.current(), shape).file(file.name(), source == null ? null : settings);
    }
}
