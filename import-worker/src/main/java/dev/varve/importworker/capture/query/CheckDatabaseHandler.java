package dev.varve.importworker.capture.query;

import dev.varve.importworker.capture.SourceDatabases;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceTable;
import dev.varve.importworker.job.QueryHandler;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** Finds for {@code varve apply} all that keeps a database's tables from being captured. It changes nothing there. */
@Singleton
record CheckDatabaseHandler(SourceDatabases databases) implements QueryHandler<Query.CheckDatabase, Query.Findings> {
    @Override
    public Class<Query.CheckDatabase> type() {
        return Query.CheckDatabase.class;
    }

    @Override
    public Query.Findings answer(Query.CheckDatabase query, Model model) throws IOException {
        List<String> errors = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        Map<String, List<String>> columns = new HashMap<>();
        try (SourceDatabase database = databases.open(query.source())) {
            errors.addAll(database.problems());
            database.shortRetention()
                    .ifPresent(retention -> (retention.refused() ? errors : warnings).add(retention.message()));
            for (SourceTable table : database.tables().inspect(new LinkedHashSet<>(query.tables()))) {
                if (table.problem() != null) {
                    errors.add(table.problem());
                } else {
                    columns.put(table.name(), table.columns());
                }
                warnings.addAll(table.warnings());
            }
        } catch (Refusal e) {
            errors.add(e.getMessage());
        } catch (SQLException e) {
            errors.add("The database could not be inspected: " + Failures.cause(e));
        }
        return new Query.Findings(errors.stream().distinct().toList(), warnings, columns);
    }
}
