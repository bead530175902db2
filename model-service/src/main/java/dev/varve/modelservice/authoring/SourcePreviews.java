package dev.varve.modelservice.authoring;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.queue.Uploads;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.message.ImportPreview;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows what a file, a table, a topic or an entity holds, and what an import would make of it, before anything is imported. */
@Singleton
public class SourcePreviews {
    private static final int ROWS = 20;

    private final ModelVersions models;
    private final Uploads uploads;
    private final SourceQuestions sources;

    SourcePreviews(ModelVersions models, Uploads uploads, SourceQuestions sources) {
        this.models = models;
        this.uploads = uploads;
        this.sources = sources;
    }

    public Query.Sample of(Requests.Preview request) throws InterruptedException {
        Long upload = request.upload();
        String name = request.source();
        String from = request.from();
        if (upload != null) {
            return uploads.useOnce(
                    upload,
                    file -> sources.ask(
                            new Query.SampleFile(sources.files(name), upload, ROWS, List.of()), file.bytes()));
        }
        if (name == null || from == null) {
            throw new Refusal("Give either an upload, or a source and its table, topic or entity.");
        }
        Query<Query.Sample> query = ModelVersions.source(models.current(), name)
                .match(
                        database -> new Query.SampleTable(database, database.table(from), ROWS),
                        topics -> new Query.SampleTopic(topics, from, ROWS),
                        files -> {
                            throw new Refusal(
                                    "The source '" + name + "' is one of files, so a preview needs an upload.");
                        },
                        entities -> new Query.SampleEntity(
                                ModelVersions.entity(models.current(), from).slug(), ROWS));
        return sources.ask(query, 0);
    }

    /**
     * Has an import worker run an import on a sample of its source.
     *
     * @param files for an import of files, the upload of each side or null. They are kept for the next preview.
     */
    public ImportPreview ofImport(Entity entity, Import draft, Source source, List<@Nullable Long> files)
            throws InterruptedException {
        Entity alone = entity.withImports(List.of(draft));
        if (source instanceof Source.Entities) {
            return sources.ask(new Query.PreviewReading(alone, draft), 0);
        }
        if (!(source instanceof Source.Files settings)) {
            return sources.ask(new Query.PreviewStream(alone, draft, source), 0);
        }
        List<@Nullable Long> kept = new ArrayList<>();
        files.forEach(id -> kept.add(id != null && uploads.keepForPreviews(id) ? id : null));
        return sources.ask(new Query.PreviewFiles(alone, draft, settings, kept), 0);
    }
}
