package dev.varve.importworker.capture.query;

import dev.varve.importworker.capture.SourceDatabases;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.job.QueryHandler;
import dev.varve.model.Model;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.sql.SQLException;

/** Describes a source's table for {@code varve init}. */
@Singleton
record DescribeTableHandler(SourceDatabases databases) implements QueryHandler<Query.DescribeTable, Query.Shape> {
    @Override
    public Class<Query.DescribeTable> type() {
        return Query.DescribeTable.class;
    }

    @Override
    public Query.Shape answer(Query.DescribeTable query, Model model) throws IOException, SQLException {
        try (SourceDatabase database = databases.open(query.source())) {
            return database.tables().describe(query.table());
        }
    }
}
