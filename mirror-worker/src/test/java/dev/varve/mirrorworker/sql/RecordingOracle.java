package dev.varve.mirrorworker.sql;

import com.google.common.base.Defaults;
import com.google.common.collect.Iterables;
import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A connection that notes each statement. It keeps track of names, columns and the position, so that the catalog's
 * queries lead the mirror along the same paths as a server would. It has a row with the key 1, and checks nothing.
 */
final class RecordingOracle {
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]+)\"");
    private static final Pattern COLUMN =
            Pattern.compile("\"([^\"]+)\" ([A-Z]\\w+(?:\\([^)]*\\))?)(?= NULL| NOT NULL|\\)$)");

    final List<String> statements = new ArrayList<>();

    /** The columns that each catalog view of policies lists. The user may not read a view that is missing here. */
    final Map<String, Set<String>> policies =
            new HashMap<>(Map.of("user_sec_relevant_cols", Set.of(), "redaction_columns", Set.of()));

    private final Map<String, String> kinds = new HashMap<>();
    private final Map<String, String> columns = new LinkedHashMap<>();
    private final Set<String> indexes = new HashSet<>();
    private final Map<String, Object> entry = new HashMap<>();

    Connection connection() {
        return proxy(Connection.class, (self, method, arguments) -> switch (method.getName()) {
            case "createStatement" -> statement("");
            case "prepareStatement" -> statement((String) arguments[0]);
            case "getAutoCommit" -> true;
            default -> nothing(method);
        });
    }

    private PreparedStatement statement(String prepared) {
        Map<Integer, Object> bound = new TreeMap<>();
        List<List<?>> rows = new ArrayList<>();
        return proxy(PreparedStatement.class, (self, method, arguments) -> {
            if (method.getName().equals("setString")) {
                bound.put((Integer) arguments[0], arguments[1]);
            } else if (method.getName().startsWith("execute")) {
                rows.addAll(
                        run(prepared.isEmpty() ? (String) arguments[0] : prepared, new ArrayList<>(bound.values())));
            }
            return switch (method.getName()) {
                case "executeQuery", "getResultSet" -> result(rows.iterator());
                case "getUpdateCount" -> -1;
                default -> nothing(method);
            };
        });
    }

    private List<? extends List<?>> run(String sql, List<Object> bound) throws SQLException {
        statements.add(sql);
        if (!sql.startsWith("SELECT")) {
            change(sql, bound);
            return List.of();
        }
        for (String view : List.of("user_sec_relevant_cols", "redaction_columns")) {
            if (sql.contains(view) && !policies.containsKey(view)) {
                throw new SQLException("ORA-00942: table or view does not exist", "42000", 942);
            }
            if (sql.contains(view) && policies.get(view).contains(Iterables.getLast(bound))) {
                return List.of(List.of("found"));
            }
        }
        if (sql.contains("user_objects")) {
            return Stream.ofNullable(kinds.get(Iterables.getLast(bound)))
                    .map(List::of)
                    .toList();
        }
        if (sql.contains("user_tab_columns")) {
            return columns.entrySet().stream()
                    .map(each -> List.of(each.getKey(), each.getValue()))
                    .toList();
        }
        if (sql.contains("user_indexes")) {
            return indexes.stream().map(List::of).toList();
        }
        if (sql.contains("copy_position")) {
            return entry.isEmpty() ? List.of() : List.of(List.of(entry.get("position"), entry.get("layout")));
        }
        if (sql.contains("_SK\" FROM")) {
            return List.of(List.of(1L));
        }
        if (sql.contains("dual") || sql.contains("nls_")) {
            return List.of(List.of(sql.contains("dual") ? "COR" : "AL32UTF8"));
        }
        return List.of();
    }

    private void change(String sql, List<Object> bound) {
        List<String> names =
                QUOTED.matcher(sql).results().map(name -> name.group(1)).toList();
        if (sql.startsWith("CREATE TABLE") || sql.contains(" VIEW ")) {
            kinds.put(names.get(1), sql.contains(" VIEW ") ? "VIEW" : "TABLE");
        } else if (sql.contains(" RENAME TO ")) {
            kinds.put(names.get(2), kinds.remove(names.get(1)));
        } else if (sql.contains(" RENAME COLUMN ")) {
            columns.put(names.get(3), columns.remove(names.get(2)));
        } else if (sql.contains(" DROP COLUMN ")) {
            columns.remove(names.get(2));
        } else if (sql.startsWith("CREATE INDEX")) {
            indexes.add(names.get(0));
        } else if (sql.startsWith("DROP INDEX")) {
            indexes.remove(names.get(1));
        } else if (sql.contains("copy_layout) VALUES")) {
            entry.putAll(Map.of("position", bound.get(1), "layout", bound.get(2)));
        } else if (sql.contains("SET copy_")) {
            entry.put(sql.contains("copy_layout") ? "layout" : "position", bound.get(0));
        }
        COLUMN.matcher(sql).results().forEach(column -> columns.put(column.group(1), column.group(2)));
    }

    private static ResultSet result(Iterator<List<?>> rows) {
        List<Object> row = new ArrayList<>();
        return proxy(ResultSet.class, (self, method, arguments) -> switch (method.getName()) {
            case "next" -> {
                row.clear();
                yield rows.hasNext() && row.addAll(rows.next());
            }
            case "getString", "getLong" -> row.get((Integer) arguments[0] - 1);
            default -> nothing(method);
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return Reflection.newProxy(type, (self, method, arguments) -> switch (method.getName()) {
            case "equals" -> self == arguments[0];
            case "hashCode" -> System.identityHashCode(self);
            default -> handler.invoke(self, method, arguments);
        });
    }

    private static Object nothing(Method method) {
        return Defaults.defaultValue(method.getReturnType());
    }
}
