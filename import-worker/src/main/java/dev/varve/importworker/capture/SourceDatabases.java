package dev.varve.importworker.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.varve.importworker.capture.columns.ColumnFilter;
import dev.varve.importworker.capture.log.LogGuard;
import dev.varve.importworker.capture.mysql.MySqlDatabase;
import dev.varve.importworker.capture.mysql.MySqlDriver;
import dev.varve.importworker.capture.mysql.MySqlLogGuard;
import dev.varve.importworker.capture.postgres.PostgresDatabase;
import dev.varve.importworker.capture.postgres.PostgresDriver;
import dev.varve.importworker.capture.postgres.PostgresLogGuard;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceLogin;
import dev.varve.importworker.capture.source.SourceLogins;
import dev.varve.importworker.capture.state.CaptureStore;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.sql.SQLException;

/** Chooses the classes for a source's kind of database. A new kind is added to the two switches here. */
@Singleton
public record SourceDatabases(SourceLogins logins, CaptureStore captures) {
    /**
     * Connects to the source. The caller must close the result.
     *
     * @throws Refusal if the server can't be reached, or turns the user away
     */
    public SourceDatabase open(Source.Database source) throws IOException {
        String identity = identity(source.name());
        SourceLogin login = logins.of(source);
        SourceDatabase database = null;
        try {
            database = switch (source.engine()) {
                case POSTGRES -> new PostgresDatabase(new PostgresDriver(login), identity);
                case MYSQL, MARIADB -> new MySqlDatabase(new MySqlDriver(login), identity);
            };
            return database;
        } catch (SQLException e) {
            throw new Refusal(login.explain(e));
        } finally {
            if (database == null) {
                login.close();
            }
        }
    }

    static LogGuard guard(SourceDatabase database, OwnedCaptureStore owned, ColumnFilter columns) {
        return switch (database.source().engine()) {
            case POSTGRES -> new PostgresLogGuard((PostgresDatabase) database, owned, columns);
            case MYSQL, MARIADB -> new MySqlLogGuard((MySqlDatabase) database, owned);
        };
    }

    /** The source's {@link SourceDatabase#identity}, which no other source or installation has. */
    String identity(String source) {
        return "varve_"
                + Hashing.sha256()
                        .hashString(captures.installation() + source, UTF_8)
                        .toString()
                        .substring(0, 16);
    }
}
