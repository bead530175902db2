package dev.varve.importworker.file.describe;

import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.importworker.file.mapped.UploadStore;
import dev.varve.importworker.job.QueryHandler;
import dev.varve.model.Model;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;

/** Tells {@code varve init} what a file holds. */
@Singleton
class DescribeFileHandler implements QueryHandler<Query.DescribeFile, Query.Shape> {
    private final UploadStore uploads;
    private final ScratchStore.Factory scratches;

    DescribeFileHandler(UploadStore uploads, ScratchStore.Factory scratches) {
        this.uploads = uploads;
        this.scratches = scratches;
    }

    @Override
    public Class<Query.DescribeFile> type() {
        return Query.DescribeFile.class;
    }

    @Override
    public Query.Shape answer(Query.DescribeFile query, Model model) {
        try (ScratchStore scratch = scratches.open()) {
            return FileProfile.of(uploads.file(query.upload(), query.source()), query.source(), scratch);
        }
    }
}
