package dev.varve.mirrorworker.sql;

import static java.util.stream.Collectors.toSet;

import dev.varve.fold.schema.Column;
import dev.varve.mirrorworker.kind.ForeignCopy;
import dev.varve.mirrorworker.row.Extent;
import dev.varve.mirrorworker.row.MirroredTable;
import dev.varve.model.error.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out how to give an existing copy the columns that its new rows need, in place, so that users' grants and
 * indexes on it stay.
 *
 * <p>A column that is new, or gets another name or type, is <i>parked</i> under a name made from its id until the new
 * rows are in. So two columns can swap their names. And where each step commits, a reader finds under a real name either
 * all of a column's values or no column, and the attempt after a crash can tell which column is which.
 *
 * <p>Say that {@code city} becomes {@code town}. It is renamed to {@code bg_parked_4f2a…}, the rows are replaced, and it is
 * renamed to {@code town}.
 */
final class ColumnChanges {
    /** No property's column can begin with {@code bg_}. */
    private static final String PARKED = "bg_parked_";

    private enum Step {
        KEEP,
        /** Another type, which holds all of the column's values. */
        WIDEN,
        /** Another type, for which the column is emptied. */
        CONVERT,
        ADD
    }

    /** {@code origin} is the present column that it takes over from, even if that is dropped to make way for another type. */
    private record Change(TargetColumn column, @Nullable String origin, Step step) {
        /** The column's present name; null only if it is added. */
        @Nullable
        String source() {
            return step == Step.ADD ? null : origin;
        }

        boolean parks() {
            return step == Step.CONVERT || !column.name().equals(source());
        }
    }

    private final TableSql sql;
    private final SqlDialect dialect;
    private final MirroredTable table;
    private final FoundCopy found;
    private final List<Change> changes = new ArrayList<>();

    /** @throws Refusal if a change by hand is in the way */
    ColumnChanges(TableSql sql, MirroredTable table, List<Extent> needed, FoundCopy found) {
        this.sql = sql;
        this.dialect = sql.dialect();
        this.table = table;
        this.found = found;
        Map<Column, String> sources = sources();
        for (int i = 0; i < needed.size(); i++) {
            Column column = table.columns().get(i);
            changes.add(change(column, sources.get(column), needed.get(i)));
        }
        refuseChangesByHand();
    }

    /** The columns as they will be, in the order of the entity's. */
    List<TargetColumn> columns() {
        return changes.stream().map(Change::column).toList();
    }

    /** The same, under the names that they have while the rows are replaced. */
    List<TargetColumn> columnsMeanwhile() {
        return changes.stream()
                .map(change -> change.parks()
                        ? change.column().named(parked(change.column().id()))
                        : change.column())
                .toList();
    }

    /** What the column that will have this name is called while the rows are replaced. */
    String nameMeanwhile(String name) {
        int column = columns().stream().map(TargetColumn::name).toList().indexOf(name);
        return columnsMeanwhile().get(column).name();
    }

    /** The columns' names in the table's own order, in which an added column comes last. */
    List<String> namesInTableOrder() {
        List<String> present = List.copyOf(found.columns().keySet());
        return changes.stream()
                .sorted(Comparator.comparingInt(
                        change -> change.source() == null ? present.size() : present.indexOf(change.source())))
                .map(change -> change.column().name())
                .toList();
    }

    /** For the present name of each column that the entity keeps, the name that it will have. */
    Map<String, String> newNames() {
        Map<String, String> names = new LinkedHashMap<>();
        for (Change change : changes) {
            if (change.origin() != null) {
                names.put(change.origin(), change.column().name());
            }
        }
        return names;
    }

    /** Whether a column that the entity keeps gets another name, or a type for which it is emptied. */
    boolean movesColumns() {
        return changes.stream().anyMatch(change -> change.origin() != null && change.parks());
    }

    /** The names that go to a column that has not had them, since it is new or is renamed. */
    List<String> newlyGivenNames() {
        return changes.stream()
                .filter(change -> !change.column().name().equals(change.origin()))
                .map(Change::column)
                .filter(column -> found.layout()
                        .withId(column.id())
                        .filter(had -> had.name().equals(column.name()))
                        .isEmpty())
                .map(TargetColumn::name)
                .toList();
    }

    /** The present names of the columns that the entity keeps, but that are dropped and added again with another type. */
    List<String> madeAnew() {
        return changes.stream()
                .filter(change -> change.step() == Step.ADD)
                .map(Change::origin)
                .filter(Objects::nonNull)
                .toList();
    }

    /** The names of the columns that can be read all along. */
    List<String> undisturbed() {
        return changes.stream()
                .filter(change -> !change.parks())
                .map(change -> change.column().name())
                .toList();
    }

    /** Whether each column that Varve has made is still there and keeps its type, though maybe not its name. */
    boolean keepsAllColumns() {
        return found.layout().matches(found.columns())
                && dropped().isEmpty()
                && changes.stream().allMatch(change -> change.step() == Step.KEEP || change.step() == Step.ADD);
    }

    List<String> beforeRows() {
        List<String> statements = new ArrayList<>();
        dropped().forEach(column -> statements.add(sql.dropColumn(column)));
        for (Change change : changes) {
            String name = change.parks()
                    ? parked(change.column().id())
                    : change.column().name();
            if (change.source() == null) {
                statements.add(dialect.addColumn(
                        sql.table(), sql.definition(change.column().named(name))));
                continue;
            }
            if (!name.equals(change.source())) {
                statements.add(dialect.renameColumn(sql.table(), change.source(), name));
            }
            if (change.step() == Step.CONVERT && !dialect.emptiesAlteredColumn()) {
                statements.add(sql.emptyColumn(name));
            }
            if (change.step() != Step.KEEP) {
                statements.add(
                        dialect.alterColumn(sql.table(), name, change.column().type()));
            }
        }
        return statements;
    }

    List<String> afterRows() {
        return changes.stream()
                .filter(Change::parks)
                .map(Change::column)
                .map(column -> dialect.renameColumn(sql.table(), parked(column.id()), column.name()))
                .toList();
    }

    /** Which present column each of the entity's is: the one with its id, or else a left-over one with its name. */
    private Map<Column, String> sources() {
        Map<Column, String> sources = new HashMap<>();
        for (Column column : table.columns()) {
            String id = TargetColumn.id(table, column);
            Stream.concat(Stream.of(parked(id)), found.layout().withId(id).map(TargetColumn::name).stream())
                    .filter(found.columns()::containsKey)
                    .findFirst()
                    .ifPresent(source -> sources.put(column, source));
        }
        for (Column column : table.columns()) {
            String name = dialect.name(column.name());
            if (found.columns().containsKey(name) && isVarves(name) && !sources.containsValue(name)) {
                sources.putIfAbsent(column, name);
            }
        }
        return sources;
    }

    private Change change(Column column, @Nullable String source, Extent needed) {
        Extent present = source == null ? null : presentRoom(column, source);
        if (present != null && present.holds(needed)) {
            return new Change(TargetColumn.of(table, column, present, dialect), source, Step.KEEP);
        }
        Extent room = dialect.room(column.type(), needed, present == null ? Extent.NONE : present);
        TargetColumn next = TargetColumn.of(table, column, room, dialect);
        String catalogType = found.columns().get(source);
        if (catalogType == null || !dialect.canAlter(catalogType, next.type())) {
            return new Change(next, source, Step.ADD);
        }
        return new Change(next, source, present != null && room.holds(present) ? Step.WIDEN : Step.CONVERT);
    }

    /** The room of the present column; null if that was made for another type of value, or has been changed since. */
    private @Nullable Extent presentRoom(Column column, String source) {
        TargetLayout layout = found.layout();
        return layout.withName(source)
                .or(() -> layout.withId(TargetColumn.id(table, column)))
                .filter(made -> Objects.equals(
                        layout.catalogTypes().get(made.name()), found.columns().get(source)))
                .filter(made -> made.type().equals(dialect.type(column.type(), made.room(), table.hashBytes())))
                .map(TargetColumn::room)
                .orElse(null);
    }

    private List<String> dropped() {
        Set<String> remaining =
                changes.stream().map(Change::source).filter(Objects::nonNull).collect(toSet());
        return found.columns().keySet().stream()
                .filter(name -> isVarves(name) && !remaining.contains(name))
                .toList();
    }

    private void refuseChangesByHand() {
        Change key = changes.get(0);
        if (key.step() != Step.KEEP || key.parks()) {
            throw new Refusal(
                    "The column %s of the table %s has been changed by hand. Drop the table, and the mirror makes it again."
                            .formatted(sql.surrogateKey(), dialect.shown(sql.table())));
        }
        for (TargetColumn column : columns()) {
            if (found.columns().containsKey(column.name()) && !isVarves(column.name())) {
                throw new ForeignCopy("the column " + column.name() + " of the table " + dialect.shown(sql.table()));
            }
        }
    }

    private boolean isVarves(String column) {
        return column.startsWith(dialect.name(PARKED))
                || found.layout().withName(column).isPresent();
    }

    private String parked(String id) {
        return dialect.name(PARKED + TableSql.digest(id));
    }
}
