package dev.varve.importworker.reading;

import dev.varve.importworker.job.QueryHandler;
import dev.varve.importworker.preview.PreviewLimits;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.model.Model;
import dev.varve.protocol.message.ImportPreview;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.io.IOException;

/** Answers with a {@link ReadingPreview}. */
@Singleton
record PreviewReadingHandler(StagingDatabase staging, Evaluator evaluator, PreviewLimits limits)
        implements QueryHandler<Query.PreviewReading, ImportPreview> {
    @Override
    public Class<Query.PreviewReading> type() {
        return Query.PreviewReading.class;
    }

    @Override
    public ImportPreview answer(Query.PreviewReading query, Model model) throws InterruptedException, IOException {
        return limits.run(new ReadingPreview(staging.jdbi(), evaluator, model, query)::run);
    }
}
