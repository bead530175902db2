package dev.varve.importworker.capture.query;

import dev.varve.importworker.capture.state.CaptureStore;
import dev.varve.importworker.job.QueryHandler;
import dev.varve.model.Model;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;

/** Passes the news of an apply that changed nothing on to the workers that own the captures. */
@Singleton
class ReviewColumnsHandler implements QueryHandler<Query.ReviewColumns, Integer> {
    private final CaptureStore captures;

    ReviewColumnsHandler(CaptureStore captures) {
        this.captures = captures;
    }

    @Override
    public Class<Query.ReviewColumns> type() {
        return Query.ReviewColumns.class;
    }

    @Override
    public Integer answer(Query.ReviewColumns query, Model model) {
        return captures.askForColumnReview();
    }
}
