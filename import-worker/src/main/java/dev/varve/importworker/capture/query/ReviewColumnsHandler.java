package dev.varve.importworker.capture.query;

import dev.varve.importworker.capture.columns.ColumnChoiceTable;
import dev.varve.importworker.job.QueryHandler;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.model.Model;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;

/**
 * Has the captures review their new columns after a {@code varve apply} that left the model as it was. Any other apply
 * makes a new model version, which they notice themselves.
 */
@Singleton
record ReviewColumnsHandler(StagingDatabase database) implements QueryHandler<Query.ReviewColumns, Integer> {
    @Override
    public Class<Query.ReviewColumns> type() {
        return Query.ReviewColumns.class;
    }

    @Override
    public Integer answer(Query.ReviewColumns query, Model model) {
        return database.jdbi().withHandle(ColumnChoiceTable::requestReview);
    }
}
