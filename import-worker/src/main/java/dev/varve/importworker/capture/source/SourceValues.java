package dev.varve.importworker.capture.source;

import dev.varve.importworker.capture.mysql.MySqlValues;
import dev.varve.importworker.capture.postgres.PostgresValues;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a source knows of its own values. */
public interface SourceValues {
    /** Debezium's settings with which a table and the log give the same, exact values. Asks the source. */
    static Map<String, String> engineSettings(SourceLogin login, boolean readsLog) {
        try (SourceConnection link = login.connect()) {
            return login.source().engine() == Source.Database.Engine.POSTGRES
                    ? new PostgresValues(link).engineSettings(readsLog)
                    : new MySqlValues(link, login.source()).engineSettings(readsLog);
        } catch (SQLException e) {
            throw new Refusal(login.explain(e));
        }
    }

    List<SourceColumn> columns(String table) throws SQLException;

    /** What {@link dev.varve.mapping.join.JoinEquality} takes, for a collation that a column names. */
    @Nullable
    String[] weights(String collation) throws SQLException;
}
