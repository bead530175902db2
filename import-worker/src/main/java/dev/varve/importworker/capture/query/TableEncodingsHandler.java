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

/** Says how a capture's events encode the columns of a table. */
@Singleton
record TableEncodingsHandler(SourceDatabases databases) implements QueryHandler<Query.TableEncodings, Query.Encodings> {
    @Override
    public Class<Query.TableEncodings> type() {
        return Query.TableEncodings.class;
    }

    @Override
    public Query.Encodings answer(Query.TableEncodings query, Model model) throws IOException {
        try (SourceDatabase database = databases.open(query.source())) {
            return new Query.Encodings(
                    database.tables().scan(query.table(), 0, row -> false).encodings());
        } catch (SQLException e) {
            throw new Refusal("The table " + query.table() + " can't be read: " + Failures.cause(e));
        }
    }
}
