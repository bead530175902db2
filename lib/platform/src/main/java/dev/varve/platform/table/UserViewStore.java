package dev.varve.platform.table;

import dev.varve.fold.schema.SchemaChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Finds in PostgreSQL's catalogs what users have built on the entity tables. Any role may read those. */
public final class UserViewStore {
    /**
     * Constraints are left out, since most are Varve's own. PostgreSQL records no dependency for a view's use of a whole
     * row, so that is looked for in the view's stored query.
     */
    private static final String USES = """
            SELECT DISTINCT o.type || ' ' || o.identity AS object, a.attname AS column, a.attnum,
                   CASE d.refclassid WHEN 'pg_proc'::regclass THEN 'CALLS' WHEN 'pg_type'::regclass THEN 'WHOLE_ROW'
                                     ELSE 'READS' END AS way,
                   r.ev_class::bigint AS view, whole
            FROM pg_class c
            JOIN pg_depend d ON (d.refclassid, d.refobjid) IN (
                ('pg_class'::regclass, c.oid), ('pg_type'::regclass, c.reltype),
                ('pg_proc'::regclass, to_regprocedure(:function || '(timestamp)')))
            LEFT JOIN pg_attribute a ON d.refclassid = 'pg_class'::regclass AND (a.attrelid, a.attnum) = (c.oid, d.refobjsubid)
            LEFT JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid AND r.rulename = '_RETURN',
            pg_identify_object(CASE WHEN r.oid IS NULL THEN d.classid ELSE 'pg_class'::regclass END,
                               coalesce(r.ev_class, d.objid), d.objsubid) o,
            coalesce(strpos(r.ev_action::text, format(:wholeRow, c.reltype)) > 0, false) whole
            WHERE c.oid = to_regclass(:relation) AND d.deptype = 'n' AND d.classid <> 'pg_constraint'::regclass
              AND o.identity IS NOT NULL -- it is null for what has just been dropped
              AND NOT (:dropped AND EXISTS ( -- such as a trigger, which goes with its table
                  SELECT FROM pg_depend part
                  WHERE (part.classid, part.objid, part.refobjid) = (d.classid, d.objid, c.oid) AND part.deptype IN ('a', 'i')))
              AND NOT EXISTS (
                  SELECT FROM unnest(:own) name
                  WHERE coalesce(r.ev_class, d.objid) IN (to_regclass(name), to_regprocedure(name || '(timestamp)')))
            ORDER BY object, a.attnum""";

    private static final String BUILT_ON = """
            WITH RECURSIVE above (oid) AS (
                SELECT CAST(:view AS bigint)::oid
                UNION
                SELECT r.ev_class FROM above
                JOIN pg_depend d ON (d.refclassid, d.refobjid, d.classid) = ('pg_class'::regclass, above.oid, 'pg_rewrite'::regclass)
                JOIN pg_rewrite r ON r.oid = d.objid AND r.rulename = '_RETURN')
            SELECT o.identity FROM above, pg_identify_object('pg_class'::regclass, oid, 0) o
            WHERE oid::bigint <> :view ORDER BY 1""";

    private final Handle handle;

    public UserViewStore(Handle handle) {
        this.handle = handle;
    }

    private record Name(
            String name, String live, int retired, @Nullable String function) {}

    private record Dependency(
            String object,
            UsedRelation.Way way,
            @Nullable String column,
            @Nullable Long view,
            boolean whole) {}

    /** What builds on the tables that those changes alter or drop, as they are before the changes. */
    public UserViews before(List<SchemaChange> changes) {
        Map<SchemaChange, List<UsedRelation>> relations = new LinkedHashMap<>();
        for (SchemaChange change : changes) {
            if (change instanceof SchemaChange.AlterTable alter && new AlterTableSql(alter).changesViews()) {
                relations.put(change, relations(new EntityTable(alter.before()), false));
            } else if (change instanceof SchemaChange.DropTable) {
                relations.put(change, relations(new EntityTable(change.table()), true));
            }
        }
        return new UserViews(relations);
    }

    /**
     * After the changes, names each object that has begun to use a column that is gone, while they waited for their locks.
     * It would silently read nulls from a retired view.
     */
    public List<String> latecomers(UserViews before) {
        return before.relations().keySet().stream()
                .filter(SchemaChange.AlterTable.class::isInstance)
                .flatMap(change -> relations(new EntityTable(change.table()), false).stream())
                .flatMap(relation -> relation.uses().stream())
                .filter(use -> use.column() != null && use.column().startsWith(RetiredViewSql.GONE))
                .map(use -> UserViews.sentence(
                        use, "uses a column that is gone, or that this change drops or gives another type"))
                .distinct()
                .toList();
    }

    /** The retired views come first, then the live ones, then the table. Readers lock them in that order too. */
    private List<UsedRelation> relations(EntityTable table, boolean dropped) {
        List<Name> names = new ArrayList<>();
        List<String> suffixed = handle.createQuery("""
                        SELECT relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
                        WHERE nspname = 'cor' AND relkind = 'v' AND relname ~ '[$][1-9][0-9]{0,8}$' ORDER BY 1""").mapTo(String.class).list();
        Set<String> views = Views.of(table).keySet();
        for (String found : suffixed) {
            int number = Integer.parseInt(StringUtils.substringAfterLast(found, '$'));
            views.stream()
                    .filter(view -> RetiredViewSql.name(view, number).equals("cor." + EntityTable.quote(found)))
                    .forEach(view -> names.add(name(table, view, number)));
        }
        views.forEach(view -> names.add(name(table, view, 0)));
        names.add(name(table, table.name(), 0));
        List<String> own = names.stream()
                .flatMap(name -> Stream.concat(Stream.of(name.name()), Stream.ofNullable(name.function())))
                .toList();
        return names.stream()
                .map(name -> new UsedRelation(
                        name.name(),
                        name.live(),
                        name.retired(),
                        name.function(),
                        columns(name),
                        uses(name, own, dropped)))
                .toList();
    }

    private Name name(EntityTable table, String live, int retired) {
        UnaryOperator<String> named = name -> retired == 0 ? name : RetiredViewSql.name(name, retired);
        String function = named.apply(Views.atFunction(table));
        boolean hasFunction = live.equals(Views.allVersions(table))
                && handle.select("SELECT to_regprocedure(?) IS NOT NULL", function + "(timestamp)")
                        .mapTo(boolean.class)
                        .one();
        return new Name(named.apply(live), live, retired, hasFunction ? function : null);
    }

    private List<UsedRelation.TypedColumn> columns(Name relation) {
        return handle.select("""
                        SELECT attnum AS number, attname AS name, format_type(atttypid, atttypmod) AS type FROM pg_attribute
                        WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped ORDER BY attnum""", relation.name())
                .mapTo(UsedRelation.TypedColumn.class)
                .list();
    }

    private List<UsedRelation.Use> uses(Name relation, List<String> own, boolean dropped) {
        List<Dependency> dependencies = handle.createQuery(USES)
                .bind("relation", relation.name())
                .bind("function", relation.function())
                .bind("dropped", dropped)
                .bind("wholeRow", ":varattno 0 :vartype %s ")
                .bindArray("own", String.class, own)
                .mapTo(Dependency.class)
                .list();
        Map<Long, List<String>> builtOn = new HashMap<>();
        Set<UsedRelation.Use> uses = new LinkedHashSet<>();
        for (Dependency found : dependencies) {
            List<String> above =
                    found.view() == null ? List.of() : builtOn.computeIfAbsent(found.view(), this::builtOn);
            uses.add(new UsedRelation.Use(found.object(), found.way(), found.column(), above));
            if (found.whole()) {
                uses.add(new UsedRelation.Use(found.object(), UsedRelation.Way.WHOLE_ROW, null, above));
            }
        }
        return List.copyOf(uses);
    }

    private List<String> builtOn(long view) {
        return handle.createQuery(BUILT_ON)
                .bind("view", view)
                .mapTo(String.class)
                .list();
    }
}
