package dev.varve.platform.table;

import static dev.varve.platform.table.EntityTable.column;
import static dev.varve.platform.table.EntityTable.quote;
import static dev.varve.platform.table.EntityTable.type;
import static dev.varve.platform.table.EntityTable.unknownValue;

import com.google.common.collect.Maps;
import dev.varve.fold.schema.Alteration;
import dev.varve.fold.schema.Alteration.AddColumn;
import dev.varve.fold.schema.Alteration.CastColumn;
import dev.varve.fold.schema.Alteration.ChangeUnknownValue;
import dev.varve.fold.schema.Alteration.DropColumn;
import dev.varve.fold.schema.Alteration.RemoveLaterVersions;
import dev.varve.fold.schema.Alteration.RenameColumn;
import dev.varve.fold.schema.Column;
import dev.varve.fold.schema.SchemaChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The statements that alter one table, and bring its indexes, views and function along. Views are changed in place
 * where PostgreSQL allows that, since users' own views may build on them.
 */
final class AlterTableSql {
    private final EntityTable before;
    private final EntityTable after;
    private final List<Alteration> alterations;
    private final List<String> statements = new ArrayList<>();

    AlterTableSql(SchemaChange.AlterTable change) {
        this.before = new EntityTable(change.before());
        this.after = new EntityTable(change.table());
        this.alterations = change.alterations();
    }

    /** Call it once. */
    List<String> statements() {
        Map<String, String> oldViews = Views.of(before);
        Map<String, String> newViews = Views.of(after);
        boolean viewsSurvive = viewsSurvive();
        // The function has the row type of what it reads, and so follows added and renamed columns by itself.
        boolean functionSurvives = viewsSurvive && Views.allVersions(before).equals(Views.allVersions(after));
        // If it reads the table itself, its row type stays whatever the columns, and it is replaced in place.
        boolean readsTable = !before.schema().settings().resultViews()
                && !after.schema().settings().resultViews();
        if (!functionSurvives && !readsTable) {
            statements.add(Views.dropAtFunction(before));
        }
        List<String> keptViews = new ArrayList<>();
        for (String view : oldViews.keySet()) {
            if (viewsSurvive && newViews.containsKey(view)) {
                keptViews.add(view);
            } else {
                statements.add("DROP VIEW IF EXISTS " + view);
            }
        }

        indexesOnlyIn(before, after).forEach(index -> statements.add("DROP INDEX IF EXISTS cor." + index.name()));
        if (!all(RemoveLaterVersions.class).isEmpty()) {
            statements.add(
                    "DELETE FROM %s WHERE %s <> %s".formatted(before.name(), Column.VALID_FROM, EntityTable.BEGIN));
        }
        all(DropColumn.class).forEach(drop -> alter("DROP COLUMN " + column(drop.column())));
        renameColumns(keptViews);
        addAndCastColumns();
        indexesOnlyIn(after, before).forEach(index -> statements.add(index.create()));

        boolean gainsColumns = !all(AddColumn.class).isEmpty();
        newViews.forEach((view, query) -> {
            if (gainsColumns || !keptViews.contains(view) || !query.equals(oldViews.get(view))) {
                statements.add("CREATE OR REPLACE VIEW " + view + " AS " + query);
            }
        });
        if (!functionSurvives) {
            statements.addAll(Views.createAtFunction(after));
        }
        return statements;
    }

    /** A view can gain columns and rename them in place. For any other change it must be made anew. */
    boolean viewsSurvive() {
        return before.schema().storesEnd() == after.schema().storesEnd()
                && before.entity().historized() == after.entity().historized()
                && all(DropColumn.class).isEmpty()
                && all(CastColumn.class).isEmpty();
    }

    /** Whether a view or the function goes or is made anew, or a column is renamed. */
    boolean changesViews() {
        return !viewsSurvive()
                || !all(RenameColumn.class).isEmpty()
                || !Views.allVersions(before).equals(Views.allVersions(after));
    }

    /** The columns that the views had, which are the table's and a version's end. */
    Set<String> formerColumns() {
        return Stream.concat(before.schema().columns().stream().map(Column::name), Stream.of(Column.VALID_TO))
                .collect(Collectors.toSet());
    }

    /** The new name of each of the table's columns that stays and keeps its type, by its old name. */
    Map<String, String> keptTableColumns() {
        Map<String, Column> byId = Maps.uniqueIndex(after.schema().columns(), Column::id);
        Map<String, String> kept = new HashMap<>();
        for (Column old : before.schema().columns()) {
            Column column = byId.get(old.id());
            if (column != null && column.type() == old.type()) {
                kept.put(old.name(), column.name());
            }
        }
        return kept;
    }

    /** The same for the views, which have a version's end whether or not the table stores it. */
    Map<String, String> keptViewColumns() {
        Map<String, String> kept = keptTableColumns();
        if (after.entity().historized()) {
            kept.put(Column.VALID_TO, Column.VALID_TO);
        }
        return kept;
    }

    /** If one column takes another's name, all first get a temporary name: their id. */
    private void renameColumns(List<String> views) {
        List<RenameColumn> renames = all(RenameColumn.class);
        boolean swaps = renames.stream()
                .anyMatch(one -> renames.stream()
                        .anyMatch(other -> other.from().equals(one.column().name())));
        if (swaps) {
            renames.forEach(one -> rename(views, one.from(), one.column().id()));
        }
        renames.forEach(one -> rename(
                views, swaps ? one.column().id() : one.from(), one.column().name()));
    }

    private void rename(List<String> views, String from, String to) {
        String action = "RENAME COLUMN " + quote(from) + " TO " + quote(to);
        alter(action);
        views.forEach(view -> statements.add("ALTER VIEW " + view + " " + action));
    }

    private void addAndCastColumns() {
        List<String> unknownValues = new ArrayList<>();
        for (Alteration alteration : alterations) {
            if (alteration instanceof AddColumn add) {
                Column added = add.column();
                String action = "ADD COLUMN " + column(added) + " " + type(added.type());
                if (added.required()) {
                    alter(action + " NOT NULL DEFAULT " + unknownValue(added));
                    alter("ALTER COLUMN " + column(added) + " DROP DEFAULT");
                } else {
                    alter(action);
                    if (added.unknownValue() != null) {
                        unknownValues.add(column(added) + " = " + unknownValue(added));
                    }
                }
            } else if (alteration instanceof CastColumn cast) {
                alter(castOf(cast.column()));
            } else if (alteration instanceof ChangeUnknownValue change) {
                unknownValues.add(column(change.column()) + " = " + unknownValue(change.column()));
            }
        }
        if (!unknownValues.isEmpty()) {
            statements.add("UPDATE %s SET %s WHERE %s = -1"
                    .formatted(after.name(), String.join(", ", unknownValues), after.surrogateKey()));
        }
    }

    /**
     * A key goes by its text, since PostgreSQL has no cast between types such as date and bigint. The unknown member's old
     * value may not fit the new type, as the text Unknown doesn't fit an integer.
     */
    private String castOf(Column column) {
        String name = column(column);
        String type = type(column.type());
        String value = column.required()
                ? "CASE WHEN %s = -1 THEN %s ELSE %s::text::%s END"
                        .formatted(after.surrogateKey(), unknownValue(column), name, type)
                : name + "::" + type;
        return "ALTER COLUMN %s TYPE %s USING %s".formatted(name, type, value);
    }

    private void alter(String action) {
        statements.add("ALTER TABLE " + after.name() + " " + action);
    }

    private <T extends Alteration> List<T> all(Class<T> kind) {
        return alterations.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    private static Stream<EntityTable.Index> indexesOnlyIn(EntityTable table, EntityTable other) {
        return table.indexes().stream()
                .filter(index -> other.indexes().stream()
                        .noneMatch(same -> same.name().equals(index.name())
                                && same.covers().equals(index.covers())));
    }
}
