package dev.varve.mirrorworker.sql;

import dev.varve.fold.schema.Column;
import dev.varve.mirrorworker.row.Extent;
import dev.varve.mirrorworker.row.MirroredTable;
import dev.varve.mirrorworker.row.Row;
import dev.varve.model.error.Refusal;
import dev.varve.platform.secret.TlsFiles;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import oracle.jdbc.OracleDriver;
import org.jspecify.annotations.Nullable;

/** Oracle 19c or later. A schema is a user there, and the mirror writes only to that of its login. */
final class OracleDialect extends SqlDialect {
    static final String LONG_TEXT = "CLOB";

    private static final int COLUMNS_INDEXED_ALREADY = 1408;

    /** A UTF-16 code unit takes up to three bytes in UTF-8, and a {@code VARCHAR2} holds 4000 bytes. */
    private static final List<Integer> TEXT_LENGTHS = List.of(333, 1333);

    private static final Set<Integer> OUTAGES = Set.of(
            28, // the session was killed
            54, // a table's lock was not to be had
            60, // a deadlock
            257, // the archiver is stuck
            1089, // a shutdown
            1536, // the quota is used up
            1555, // a snapshot is too old
            1652, // the tablespace is full, for a sort
            1653, // for a table
            1654, // for an index
            1658, // for a new table's first extent
            1659, // for its further extents
            1691, // for a LOB
            4020, // a deadlock of DDL
            4021, // DDL's lock was not to be had
            16000, // the database is read-only
            30006, // a row's lock was not to be had
            30036); // the undo tablespace is full

    OracleDialect(String schema) {
        super(upperCase(schema));
    }

    @Override
    String product() {
        return "Oracle";
    }

    @Override
    Connection connect(TargetLogin login, @Nullable TlsFiles tls) throws SQLException {
        Map<String, String> settings = new HashMap<>();
        settings.put("v$session.program", TargetLogin.APPLICATION);
        settings.put("oracle.net.CONNECT_TIMEOUT", Long.toString(TargetLogin.TIMEOUT.toMillis()));
        settings.put("oracle.jdbc.ReadTimeout", Long.toString(TargetLogin.TIMEOUT.toMillis()));
        settings.put("oracle.net.keepAlive", "true");
        if (tls == null) {
            // TLS has a port of its own here. On the plain one, the server can offer Oracle's own encryption.
            settings.put("oracle.net.encryption_client", "REQUESTED");
        } else {
            settings.put("oracle.net.ssl_server_dn_match", "true");
            settings.put("javax.net.ssl.trustStore", tls.trustStore().toString());
            settings.put("javax.net.ssl.trustStoreType", "PKCS12");
            settings.put("javax.net.ssl.trustStorePassword", tls.password());
            tls.keyStore().ifPresent(store -> {
                settings.put("javax.net.ssl.keyStore", store.toString());
                settings.put("javax.net.ssl.keyStoreType", "PKCS12");
                settings.put("javax.net.ssl.keyStorePassword", tls.password());
            });
        }
        String url = "jdbc:oracle:thin:@%s://%s/%s"
                .formatted(
                        tls == null ? "tcp" : "tcps",
                        login.address(),
                        login.database().database());
        return login.open(new OracleDriver(), url, settings);
    }

    @Override
    List<String> sessionSettings() {
        return List.of("ALTER SESSION SET ddl_lock_timeout = " + TargetConnection.LOCK_WAIT_SECONDS);
    }

    @Override
    void checkPlace(TargetConnection connection) {
        String user = connection.texts("SELECT USER FROM dual", Map.of()).get(0);
        if (!user.equals(schema())) {
            throw new Refusal(
                    "In Oracle a schema is a user, and the mirror logs in as %s. Set its schema to that, or log in as %s."
                            .formatted(user, schema()));
        }
        String characters = connection
                .texts("SELECT value FROM nls_database_parameters WHERE parameter = 'NLS_CHARACTERSET'", Map.of())
                .get(0);
        if (!characters.equals("AL32UTF8")) {
            throw new Refusal(
                    "The database has the character set %s, which can't hold every text. Name one with AL32UTF8."
                            .formatted(characters));
        }
    }

    @Override
    List<String> missingRights(TargetConnection connection) {
        List<String> held = connection.texts("""
                SELECT privilege FROM session_privs
                UNION ALL
                SELECT 'UNLIMITED TABLESPACE' FROM user_ts_quotas q, user_users u
                WHERE q.tablespace_name = u.default_tablespace AND q.max_bytes <> 0""", Map.of());
        List<String> missing = new ArrayList<>();
        for (String object : List.of("TABLE", "VIEW")) {
            if (!held.contains("CREATE " + object) && !held.contains("CREATE ANY " + object)) {
                missing.add("CREATE " + object);
            }
        }
        if (!held.contains("UNLIMITED TABLESPACE")) {
            missing.add("a quota on its default tablespace");
        }
        return missing;
    }

    @Override
    boolean isOutage(SQLException failure) {
        return failure instanceof SQLRecoverableException || OUTAGES.contains(failure.getErrorCode());
    }

    @Override
    boolean commitsDdl() {
        return true;
    }

    /** In capitals, so that users need no quotes. No column can be called ROWID, even with them. */
    @Override
    String name(String inVarve) {
        return upperCase(inVarve.equals("rowid") ? "rowid_" : inVarve);
    }

    /** Letter by letter, as Oracle reads a name without quotes: größe is GRÖßE, where Java's texts would give GRÖSSE. */
    private static String upperCase(String name) {
        int[] letters = name.codePoints().map(Character::toUpperCase).toArray();
        return new String(letters, 0, letters.length);
    }

    @Override
    String type(Column.Type type, Extent room, int hashBytes) {
        return switch (type) {
            case TEXT -> room.equals(UNLIMITED) ? LONG_TEXT : "VARCHAR2(" + indexBytes(room) + " BYTE)";
            case INTEGER -> "NUMBER(19)";
            case DECIMAL -> "NUMBER";
            case BOOLEAN -> "NUMBER(1)";
            case DATE -> "DATE";
            case TIMESTAMP -> "TIMESTAMP(6)";
            case BYTES -> "RAW(" + hashBytes + ")";
        };
    }

    @Override
    Extent room(Column.Type type, Extent needed, Extent present) {
        return type == Column.Type.TEXT ? ColumnSizes.textRoom(needed, TEXT_LENGTHS) : UNLIMITED;
    }

    @Override
    Optional<DecimalLimits> decimalLimits() {
        return Optional.of(new OracleNumbers());
    }

    /** Oracle takes an empty text for null. */
    @Override
    Row asStored(MirroredTable table, Row row) {
        @Nullable Object[] values = table.values(row);
        if (!Arrays.asList(values).contains("")) {
            return row;
        }
        Arrays.setAll(values, i -> "".equals(values[i]) ? null : values[i]);
        return table.row(values);
    }

    @Override
    TargetRowStore rows(TargetConnection connection, TableSql sql) {
        return new OracleRowStore(connection, sql);
    }

    @Override
    ColumnPrivileges columnPrivileges(TargetConnection connection, TableSql sql) {
        return new OraclePolicyStore(connection, sql);
    }

    @Override
    String now() {
        return "SYS_EXTRACT_UTC(SYSTIMESTAMP)";
    }

    /** Namespace 1 has the tables, views, sequences, synonyms and stored code, which all share their names. */
    @Override
    String objectQuery() {
        return """
                SELECT CASE WHEN EXISTS (SELECT 1 FROM user_constraints
                                         WHERE table_name = :name AND constraint_name LIKE :tableMark) THEN 'TABLE'
                            WHEN EXISTS (SELECT 1 FROM user_views WHERE view_name = :name AND text_vc LIKE :viewMark) THEN 'VIEW'
                            ELSE 'FOREIGN' END
                FROM user_objects WHERE object_name = :name AND namespace = 1 AND subobject_name IS NULL""";
    }

    @Override
    String columnsQuery() {
        return """
                SELECT column_name, data_type || ' ' || data_length || ' ' || data_precision || ' ' || data_scale
                FROM user_tab_columns WHERE table_name = :name ORDER BY column_id""";
    }

    @Override
    String indexesQuery() {
        return "SELECT index_name FROM user_indexes WHERE table_name = :name";
    }

    /** Else the rows would stay in the recycle bin. */
    @Override
    String dropTable(String table) {
        return super.dropTable(table) + " PURGE";
    }

    @Override
    String addColumn(String table, String definition) {
        return super.addColumn(table, "(" + definition + ")");
    }

    @Override
    boolean canAlter(String found, String type) {
        return !found.startsWith(LONG_TEXT) && !type.equals(LONG_TEXT);
    }

    @Override
    String alterColumn(String table, String column, String type) {
        return "ALTER TABLE %s MODIFY (%s %s)".formatted(qualified(table), quote(column), type);
    }

    @Override
    long indexBytes(Extent room) {
        return 3L * room.length() + 1;
    }

    /** A little less than the 6398 that blocks of 8 KB allow. */
    @Override
    int mostIndexBytes() {
        return 6000;
    }

    @Override
    boolean isIndexedAlready(SQLException failure) {
        return failure.getErrorCode() == COLUMNS_INDEXED_ALREADY;
    }

    @Override
    String dropIndex(String index, String table) {
        return "DROP INDEX " + qualified(index);
    }

    @Override
    String selectForUpdate(String columns, String table, String condition) {
        return super.selectForUpdate(columns, table, condition) + " WAIT " + TargetConnection.LOCK_WAIT_SECONDS;
    }

    /** A write would wait for ever for a row that someone has locked. Readers don't wait for this lock. */
    @Override
    List<String> beforeWriting(String table, String surrogateKey) {
        return List.of("LOCK TABLE %s IN EXCLUSIVE MODE WAIT %d"
                .formatted(qualified(table), TargetConnection.LOCK_WAIT_SECONDS));
    }
}
