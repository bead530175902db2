package dev.varve.e2e.mirror.sql;

import com.google.common.net.HostAndPort;
import dev.varve.fold.schema.Column;
import dev.varve.model.Mirror;
import dev.varve.model.Mirror.SqlDatabase.Engine;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** A user of an Oracle database in a container. */
public final class OracleSite extends SqlSite {
    private static final String SERVICE = "FREEPDB1";
    private static final Supplier<HostAndPort> SERVER = container(
            "gvenzl/oracle-free:23-slim-faststart",
            Map.of("ORACLE_PASSWORD", PASSWORD),
            1521,
            ".*DATABASE IS READY TO USE!.*");

    public OracleSite() {
        execute(
                () -> connectAs("system"),
                "CREATE USER " + name + " IDENTIFIED BY \"" + PASSWORD
                        + "\" DEFAULT TABLESPACE users QUOTA UNLIMITED ON users",
                "GRANT CREATE SESSION, CREATE TABLE, CREATE VIEW TO " + name,
                // The user system may not pass on the narrower right to read sys.redaction_columns.
                "GRANT SELECT_CATALOG_ROLE TO " + name);
    }

    @Override
    public Mirror.SqlDatabase target() {
        return in(Engine.ORACLE, SERVER.get(), SERVICE);
    }

    /** As the schema's owner, so that an index or a view that a test makes is in that schema. */
    @Override
    public Connection connect() throws SQLException {
        return connectAs(name);
    }

    @Override
    public String column(String column) {
        return column.equals("order") ? "\"ORDER\"" : column;
    }

    @Override
    List<String> granted() {
        return texts("SELECT lower(table_name) FROM user_tab_privs_made WHERE privilege = 'SELECT'");
    }

    @Override
    String inCatalog(String identifier) {
        return identifier.toUpperCase(Locale.ROOT);
    }

    @Override
    String asText(String column, Column.Type type) {
        return "TO_CHAR(%s, 'YYYY-MM-DD%s')".formatted(column, type == Column.Type.DATE ? "" : " HH24:MI:SS.FF6");
    }

    private Connection connectAs(String user) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:oracle:thin:@//%s:%d/%s".formatted(target().host(), target().port(), SERVICE), user, PASSWORD);
    }
}
