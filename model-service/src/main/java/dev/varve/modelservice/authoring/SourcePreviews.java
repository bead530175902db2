package dev.varve.modelservice.authoring;

import dev.varve.model.error.Refusal;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.queue.Uploads;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;

/** Shows what a file, a table or a topic holds, before anything imports it. */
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
                    upload, file -> sources.ask(new Query.SampleFile(sources.files(name), upload, ROWS), file.bytes()));
        }
        if (name == null || from == null) {
            throw new Refusal("Give either an upload, or a source and its table or topic.");
        }
        Query<Query.Sample> query = ModelVersions.source(models.current(), name)
                .match(
                        database -> new Query.SampleTable(database, database.table(from), ROWS),
                        topics -> new Query.SampleTopic(topics, from, ROWS),
                        files -> {
                            throw new Refusal(
                                    "The source '" + name + "' is one of files, so a preview needs an upload.");
                        });
        return sources.ask(query, 0);
    }
}
