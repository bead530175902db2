package dev.varve.platform.table;

import static dev.varve.platform.table.EntityTable.quote;
import static java.util.stream.Collectors.joining;

import dev.varve.fold.schema.SchemaChange;
import dev.varve.model.DatabaseNames;
import dev.varve.platform.table.UsedRelation.TypedColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/**
 * The statements that keep users' views through one change of a table's columns.
 *
 * <p>PostgreSQL can't take a column out of a view or change its type, and it can't drop a view on which others build.
 * Varve may not make those others anew: they can belong to any role, and hold data. But they refer to Varve's view by
 * its identity and not by its name. So that view is <em>retired</em>: it is renamed, as to {@code
 * cor_en_customer_result$1}, and reads from its successor, with null for each column that is gone. Its function {@code
 * _at} goes with it. Each later change of the columns brings a retired view along, or drops it if nothing needs it.
 */
final class RetiredViewSql {
    /** With its number, the name of a retired view's column that is gone. No property can have it. */
    static final String GONE = "bg_gone_";

    private final List<String> before = new ArrayList<>();
    private final List<String> after = new ArrayList<>();

    /** None of the relations' users may be {@linkplain UserViews#inTheWay in the way}. */
    RetiredViewSql(SchemaChange change, List<UsedRelation> relations) {
        EntityTable table = new EntityTable(change.table());
        int next = 1 + relations.stream().mapToInt(UsedRelation::retired).max().orElse(0);
        for (UsedRelation view : relations) {
            if (view.uses().isEmpty() && view.retired() > 0) {
                drop(view);
            } else if (!view.uses().isEmpty()
                    && change instanceof SchemaChange.AlterTable alter
                    && Views.of(table).containsKey(view.live())) {
                AlterTableSql sql = new AlterTableSql(alter);
                if (view.retired() > 0) {
                    bringAlong(view, table, sql.keptViewColumns());
                } else if (!sql.viewsSurvive()) {
                    bringAlong(retire(view, next), table, sql.keptViewColumns());
                }
            }
        }
    }

    /** The qualified name that a view or a function has once it is retired. No slug has a dollar sign. */
    static String name(String live, int number) {
        return "cor." + unqualified(live, number);
    }

    List<String> before() {
        return before;
    }

    List<String> after() {
        return after;
    }

    private void drop(UsedRelation view) {
        if (view.function() != null) {
            before.add("DROP FUNCTION " + view.function() + "(timestamp)");
        }
        before.add("DROP VIEW " + view.name());
    }

    private UsedRelation retire(UsedRelation view, int number) {
        String function = view.function();
        before.add("ALTER VIEW %s RENAME TO %s".formatted(view.name(), unqualified(view.name(), number)));
        if (function != null) {
            before.add("ALTER FUNCTION %s(timestamp) RENAME TO %s".formatted(function, unqualified(function, number)));
        }
        return new UsedRelation(
                name(view.name(), number),
                view.live(),
                number,
                function == null ? null : name(function, number),
                view.columns(),
                view.uses());
    }

    /**
     * While the table changes, the view reads nothing. Its columns then get the names of its successor's, by way of names
     * that can't collide.
     *
     * @param kept the new name of each column that stays, by its old one
     */
    private void bringAlong(UsedRelation view, EntityTable table, Map<String, String> kept) {
        before.add("CREATE OR REPLACE VIEW %s AS SELECT %s"
                .formatted(view.name(), selectList(view, column -> nothing(column, column.name()))));
        List<TypedColumn> moved = view.columns().stream()
                .filter(column -> !column.name().equals(kept.getOrDefault(column.name(), gone(column))))
                .toList();
        moved.forEach(column -> rename(view, column.name(), gone(column)));
        moved.stream()
                .filter(column -> kept.containsKey(column.name()))
                .forEach(column -> rename(view, gone(column), Objects.requireNonNull(kept.get(column.name()))));
        String values = selectList(view, column -> {
            String name = kept.get(column.name());
            return name == null ? nothing(column, gone(column)) : quote(name);
        });
        after.add("CREATE OR REPLACE VIEW %s AS SELECT %s FROM %s".formatted(view.name(), values, view.live()));
        if (view.function() != null) {
            // It runs with its caller's rights, so it reads what users grant rights on: the live view.
            after.add("""
                    CREATE OR REPLACE FUNCTION %s(timestamp) RETURNS SETOF %s LANGUAGE sql STABLE PARALLEL SAFE
                    AS $$ SELECT %s FROM %s($1) $$""".formatted(view.function(), view.name(), values, Views.atFunction(table)));
        }
    }

    private void rename(UsedRelation view, String from, String to) {
        after.add("ALTER VIEW %s RENAME COLUMN %s TO %s".formatted(view.name(), quote(from), quote(to)));
    }

    private static String selectList(UsedRelation view, Function<TypedColumn, String> value) {
        return view.columns().stream().map(value).collect(joining(", "));
    }

    private static String nothing(TypedColumn column, String name) {
        return "NULL::" + column.type() + " AS " + quote(name);
    }

    private static String gone(TypedColumn column) {
        return GONE + column.number();
    }

    private static String unqualified(String live, int number) {
        return quote(DatabaseNames.fit(StringUtils.substringBetween(live, "\""), "$" + number));
    }
}
