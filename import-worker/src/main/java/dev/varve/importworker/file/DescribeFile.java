package dev.varve.importworker.file;

import dev.varve.importworker.file.describe.FileProfile;
import dev.varve.importworker.job.QueryHandler;
import dev.varve.model.Model;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;

/** Tells {@code varve init} what a file holds. */
@Singleton
class DescribeFile implements QueryHandler<Query.DescribeFile, Query.Shape> {
    private final Uploads uploads;
    private final Scratch.Space space;

    DescribeFile(Uploads uploads, Scratch.Space space) {
        this.uploads = uploads;
        this.space = space;
    }

    @Override
    public Class<Query.DescribeFile> type() {
        return Query.DescribeFile.class;
    }

    @Override
    public Query.Shape answer(Query.DescribeFile query, Model model) {
        try (Scratch scratch = space.open()) {
            return FileProfile.of(uploads.file(query.upload(), query.source()), query.source(), scratch);
        }
    }
}
