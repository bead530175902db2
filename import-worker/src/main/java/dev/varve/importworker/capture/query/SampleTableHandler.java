package dev.varve.importworker.capture.query;

import dev.varve.importworker.capture.SourceDatabases;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.job.QueryHandler;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.sql.SQLException;

/** Gives some rows of a source's table, as its server prints them. */
@Singleton
record SampleTableHandler(SourceDatabases databases) implements QueryHandler<Query.SampleTable, Query.Sample> {
    @Override
    public Class<Query.SampleTable> type() {
        return Query.SampleTable.class;
    }

    @Override
    public Query.Sample answer(Query.SampleTable query, Model model) throws IOException {
        try (SourceDatabase database = databases.open(query.source())) {
            return database.tables().sample(query.table(), query.rows());
        } catch (SQLException e) {
            throw new Refusal("The table " + query.table() + " can't be read: " + Failures.cause(e));
        }
    }
}
