package dev.varve.loadservice.table;

import dev.varve.fold.schema.SchemaChange;
import dev.varve.model.error.Refusal;
import dev.varve.platform.database.GrantStore;
import dev.varve.platform.table.MigrationSql;
import dev.varve.platform.table.UserViewStore;
import dev.varve.platform.table.UserViews;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Runs DDL. If a user's own object is in the way, such as a view on a dropped column, it refuses with advice. */
public final class SchemaStore {
    /** A statement for each grant on a view or on one of its columns, to run if that view is made anew. */
    private static final String GRANTS = """
            SELECT c.oid, c.relname AS relation, g.attname AS column,
                   format('GRANT %s%s ON cor.%I TO %s%s', g.privilege_type, ' (' || quote_ident(g.attname) || ')', c.relname,
                          CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END,
                          CASE WHEN g.is_grantable THEN ' WITH GRANT OPTION' END) AS sql
            FROM pg_class c, LATERAL (
                SELECT NULL::name AS attname, * FROM aclexplode(c.relacl)
                UNION ALL
                SELECT a.attname, x.* FROM pg_attribute a, aclexplode(a.attacl) x
                WHERE a.attrelid = c.oid AND NOT a.attisdropped) g
            WHERE c.relnamespace = 'cor'::regnamespace AND c.relkind IN ('r', 'v') AND g.grantee <> c.relowner""";

    private final Handle handle;

    private record Grant(
            long oid, String relation, @Nullable String column, String sql) {}

    public SchemaStore(Handle handle) {
        this.handle = handle;
    }

    /** Tables and views that are dropped and made again keep their grants, and users' views that are not in the way stay. */
    public void change(List<SchemaChange> changes) {
        UserViewStore catalog = new UserViewStore(handle);
        UserViews views = catalog.before(changes);
        refuse(views.inTheWay());
        List<String> statements = MigrationSql.of(changes, views);
        if (statements.isEmpty()) {
            return;
        }
        List<Grant> grants = handle.createQuery(GRANTS).mapTo(Grant.class).list();
        // A table can't be altered while checks of foreign keys are pending.
        run("SET CONSTRAINTS ALL IMMEDIATE");
        statements.forEach(this::run);
        run("SET CONSTRAINTS ALL DEFERRED");
        refuse(catalog.latecomers(views));
        grants.stream().filter(this::lost).forEach(grant -> run(grant.sql()));
        GrantStore.complete(handle, "cor");
    }

    /** Checks the deferred constraints now. Work that is rolled back would otherwise never meet them. */
    public void checkDeferredConstraints() {
        handle.execute("SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED");
    }

    private static void refuse(List<String> obstacles) {
        if (!obstacles.isEmpty()) {
            throw new Refusal(String.join("\n", obstacles));
        }
    }

    /** Whether the grant's table or view has been made anew, and still has the grant's column. */
    private boolean lost(Grant grant) {
        return handle.createQuery("""
                        SELECT EXISTS (
                            SELECT FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
                            WHERE c.relnamespace = 'cor'::regnamespace AND c.relname = :relation
                              AND c.oid::bigint <> :oid AND a.attname = coalesce(:column, a.attname))""")
                .bind("relation", grant.relation())
                .bind("oid", grant.oid())
                .bind("column", grant.column())
                .mapTo(boolean.class)
                .one();
    }

    /** Returns the rows written. It bypasses Jdbi, which would look for parameters in users' text. */
    int run(String sql) {
        try (Statement statement = handle.getConnection().createStatement()) {
            statement.setEscapeProcessing(false);
            return statement.executeUpdate(sql);
        } catch (SQLException e) {
            ServerErrorMessage error = e instanceof PSQLException failure ? failure.getServerErrorMessage() : null;
            String remedy = error == null ? null : remedy(String.valueOf(error.getSQLState()));
            if (error == null || remedy == null) {
                throw new UnableToExecuteStatementException(e, null);
            }
            String detail = error.getDetail() == null ? "" : ":\n" + error.getDetail();
            throw new Refusal("PostgreSQL says: " + error.getMessage() + detail + "\n" + remedy);
        }
    }

    private static @Nullable String remedy(String state) {
        return switch (state) {
            case "2BP01", "0A000" -> // dependent_objects_still_exist, feature_not_supported
                "Drop what depends on it, apply again, and then create that anew.";
            case "42P07", "42701" -> // duplicate_table, duplicate_column
                "Drop or rename the object that has that name, and apply again.";
            default -> null;
        };
    }
}
