package dev.varve.importworker.capture.mysql;

import static dev.varve.importworker.capture.mysql.MySqlTables.quote;

import dev.varve.importworker.capture.mysql.binlog.Cascade;
import dev.varve.importworker.capture.source.SourceConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the cascading foreign keys of a MySQL or MariaDB table. It reads SHOW CREATE TABLE, because MariaDB's
 * information_schema hides foreign keys from a user who may only SELECT.
 */
record MySqlForeignKeys(SourceConnection server) {
    private static final String NAME = "`(?:[^`]|``)++`";
    private static final Pattern QUOTED = Pattern.compile(NAME);
    private static final Pattern FOREIGN_KEY = Pattern.compile(
            ("(?m)^  CONSTRAINT (?<name>N) FOREIGN KEY \\(N(?:, ?N)*\\) REFERENCES (?:(?<database>N)\\.)?(?<parent>N)"
                            + " \\((?<columns>N(?:, ?N)*)\\)(?<rules>.*)$")
                    .replaceAll("\\bN\\b", Matcher.quoteReplacement(NAME)));
    private static final Pattern ON_DELETE = Pattern.compile("ON DELETE (CASCADE|SET)");
    private static final Pattern ON_UPDATE = Pattern.compile("ON UPDATE (CASCADE|SET)");
    private static final int MOST_COLUMNS = 4096;

    /** No such database or table, or no access to it. */
    private static final Set<Integer> HIDDEN = Set.of(1044, 1049, 1142, 1146);

    /** The table's own cascades, and those of its ancestors, which can set them off in turn. */
    List<Cascade> reaching(String database, String table) throws SQLException {
        List<Cascade> cascades = of(database, table);
        Set<List<String>> visited = new HashSet<>(Set.of(List.of(database, table)));
        for (int i = 0; i < cascades.size(); i++) {
            Cascade next = cascades.get(i);
            if (visited.add(List.of(next.database(), next.parent()))) {
                cascades.addAll(of(next.database(), next.parent()));
            }
        }
        return cascades;
    }

    /** The table's own cascades; none if the user can't see it. */
    List<Cascade> of(String database, String table) throws SQLException {
        List<Cascade> cascades = new ArrayList<>();
        Matcher key = FOREIGN_KEY.matcher(definition(database, table));
        while (key.find()) {
            boolean onDelete = ON_DELETE.matcher(key.group("rules")).find();
            boolean onUpdate = ON_UPDATE.matcher(key.group("rules")).find();
            if (onDelete || onUpdate) {
                String parentDatabase = key.group("database") == null ? database : unquote(key.group("database"));
                String parent = unquote(key.group("parent"));
                BitSet columns = onUpdate ? positions(parentDatabase, parent, key.group("columns")) : new BitSet();
                cascades.add(new Cascade(unquote(key.group("name")), parentDatabase, parent, onDelete, columns));
            }
        }
        return cascades;
    }

    private String definition(String database, String table) throws SQLException {
        try {
            return server.list("SHOW CREATE TABLE " + quote(database) + '.' + quote(table), row -> row.getString(2))
                    .get(0);
        } catch (SQLException e) {
            if (HIDDEN.contains(e.getErrorCode())) {
                return "";
            }
            throw e;
        }
    }

    /** The positions of those columns in the table. If the user can't see one of them, every position counts. */
    private BitSet positions(String database, String table, String quotedColumns) throws SQLException {
        BitSet positions = new BitSet();
        for (Matcher column = QUOTED.matcher(quotedColumns); column.find(); ) {
            List<Integer> found = server.list("""
                    SELECT ordinal_position - 1 FROM information_schema.columns
                    WHERE table_schema = ? AND table_name = ? AND column_name = ?""", row -> row.getInt(1), database, table, unquote(column.group()));
            found.forEach(positions::set);
            if (found.isEmpty()) {
                positions.set(0, MOST_COLUMNS);
            }
        }
        return positions;
    }

    private static String unquote(String name) {
        return name.substring(1, name.length() - 1).replace("``", "`");
    }
}
