package dev.varve.importworker.capture.mysql.binlog;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells from the words of a logged statement, without parsing it, which tables it may change. In doubt, the answer is
 * yes.
 */
public final class LoggedStatement {
    /** Comments, the opening of a versioned one, whose content counts, and MariaDB's SET STATEMENT. */
    private static final Pattern PREAMBLE =
            pattern("(?:\\s++|/\\*M?!\\d*+|/\\*.*?\\*/|(?:--\\s|#)[^\\n]*+|set\\s+statement\\s.*?\\sfor\\s)*+");

    /** The server logs a call of a function that writes as a SELECT. */
    private static final Pattern CHANGES_ROWS = pattern("(?:insert|update|delete|replace|load|select|do|with)\\b");

    private static final String TABLE = "\\s+(?:(?:or|replace|online|ignore)\\s+)*+tables?\\b";
    private static final Pattern TABLE_DDL = pattern("(?:create|alter|rename|drop)" + TABLE);
    private static final Pattern REMOVES_TABLES =
            pattern("drop\\b|rename\\b|alter" + TABLE + ".*\\brename\\s+(?!column|index|key)");

    /** A CREATE or ALTER TABLE up to the table's name, unless the statement may also change another table. */
    private static final Pattern OF_ONE_TABLE =
            pattern("(?!.*\\b(?:rename|exchange|convert)\\b)(?:create|alter)\\s+(?:\\w+\\s+){0,3}?table\\s+"
                    + "(?:if\\s+(?:not\\s+)?exists\\s+)?(?:`[^`]*`|[\\w$]+|\\s*\\.\\s*)++(?=[\\s(])");

    private final String sql;

    public LoggedStatement(String logged) {
        Matcher preamble = PREAMBLE.matcher(logged);
        this.sql = preamble.lookingAt() ? logged.substring(preamble.end()) : logged;
    }

    boolean changesRows() {
        return CHANGES_ROWS.matcher(sql).lookingAt();
    }

    public boolean isTableDdl() {
        return TABLE_DDL.matcher(sql).lookingAt();
    }

    boolean mayRemoveTables() {
        return REMOVES_TABLES.matcher(sql).lookingAt();
    }

    /** Whether, as DDL, it may be about that table, and does not merely refer to it. */
    public boolean mayRedefine(String table) {
        Matcher oneTable = OF_ONE_TABLE.matcher(sql);
        return names(oneTable.lookingAt() ? oneTable.group() : sql, table);
    }

    public boolean names(String name) {
        return names(sql, name);
    }

    private static boolean names(String text, String name) {
        return pattern("(?<![\\w$])" + Pattern.quote(name.replace("`", "``")) + "(?![\\w$])")
                .matcher(text)
                .find();
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    }
}
