package dev.varve.platform.table;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Names;
import dev.varve.model.Relationship;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What takes the entity tables from one model version to the next: statements, and keys to fold again. */
public final class Migration {
    private final Model from;
    private final Model to;

    /** It is made anew when its ends change, also where the parent loses versions before its children are repaired. */
    private record ForeignKey(
            int child, String column, int parent, boolean parentHistorized, String add, String drop) {}

    public Migration(Model from, Model to) {
        this.from = from;
        this.to = to;
    }

    /** All of the SQL, as a plan shows it. */
    public static List<String> statements(Model from, Model to) {
        Migration migration = new Migration(from, to);
        return Stream.concat(migration.beforeFold().stream(), migration.afterFold().stream())
                .toList();
    }

    /** The ids of the entities that are added, deleted or defined in another way, be it by a setting or a source. */
    public Set<Integer> changedEntities() {
        return Stream.concat(from.entities().stream(), to.entities().stream())
                .map(Entity::id)
                .filter(id -> !definition(from, id).equals(definition(to, id)))
                .collect(Collectors.toSet());
    }

    public List<String> beforeFold() {
        List<String> statements = new ArrayList<>();
        missing(from, to).stream().filter(key -> !goesWithItsColumn(key)).forEach(key -> statements.add(key.drop()));
        for (Entity entity : from.entities()) {
            if (to.entity(entity.id()).isEmpty()) {
                statements.addAll(MigrationSql.drop(new EntityTable(entity, from.settings())));
            }
        }
        for (Entity entity : to.entities()) {
            EntityTable table = new EntityTable(entity, to.settings());
            Optional<EntityTable> old =
                    from.entity(entity.id()).map(before -> new EntityTable(before, from.settings()));
            if (old.isEmpty()) {
                statements.addAll(MigrationSql.create(table));
            } else if (!old.get().equals(table)) {
                statements.addAll(MigrationSql.alter(old.get(), table));
            }
        }
        return statements;
    }

    /** Foreign keys come last, when the references are right again. */
    public List<String> afterFold() {
        return missing(to, from).stream().map(ForeignKey::add).toList();
    }

    /** Whether the rows of an entity of the new model may differ from those that the old one gave. */
    public boolean refolds(Entity entity) {
        return from.entity(entity.id())
                .filter(before -> !whatShapesRows(before, from).equals(whatShapesRows(entity, to)))
                .isPresent();
    }

    private static Optional<List<Object>> definition(Model model, int id) {
        return model.entity(id)
                .map(entity -> List.of(
                        entity,
                        model.settings(),
                        entity.imports().stream().map(model::sourceOf).toList()));
    }

    /**
     * Dropping a foreign key by name shuts out the readers of its parent, even if it is not enforced. That is needless
     * where its column or table is dropped, and the parent stays as it is.
     */
    private boolean goesWithItsColumn(ForeignKey key) {
        return definition(from, key.parent()).equals(definition(to, key.parent()))
                && to.entity(key.child()).stream()
                        .flatMap(child -> child.relationships().stream())
                        .noneMatch(relationship -> relationship.column().equals(key.column()));
    }

    private static List<Object> whatShapesRows(Entity entity, Model model) {
        EntityTable table = new EntityTable(entity, model.settings());
        return Arrays.asList(
                entity.deletes(),
                entity.removedImports(),
                entity.deltaDetection(),
                model.settings().hashAlgorithm(),
                table.storesEnd(),
                Optional.ofNullable(entity.effective())
                        .flatMap(entity::property)
                        .map(property -> property.id()),
                entity.properties().stream()
                        .map(property -> List.of(property.id(), property.type(), property.scd()))
                        .toList(),
                entity.relationships().stream()
                        .map(relationship -> List.of(
                                relationship.column(),
                                relationship.scd(),
                                table.via(relationship).stream()
                                        .map(via -> via.id())
                                        .toList(),
                                model.parentOf(relationship).id(),
                                model.parentOf(relationship).historized()))
                        .toList());
    }

    /** The foreign keys of one model that the other lacks. */
    private static List<ForeignKey> missing(Model model, Model other) {
        List<ForeignKey> keys = foreignKeys(model);
        keys.removeAll(foreignKeys(other));
        return keys;
    }

    private static List<ForeignKey> foreignKeys(Model model) {
        List<ForeignKey> keys = new ArrayList<>();
        for (Entity entity : model.entities()) {
            for (Relationship relationship : entity.foreignKeys() == Entity.ForeignKeys.NONE
                    ? List.<Relationship>of()
                    : entity.relationships()) {
                EntityTable parent = new EntityTable(model.parentOf(relationship), model.settings());
                String alter = "ALTER TABLE " + new EntityTable(entity, model.settings()).name();
                String name = EntityTable.quote(Names.fit(relationship.column(), "_fkey"));
                String add = "%s ADD CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s %s"
                        .formatted(
                                alter,
                                name,
                                EntityTable.column(relationship),
                                parent.name(),
                                entity.foreignKeys() == Entity.ForeignKeys.ENFORCED
                                        ? "DEFERRABLE INITIALLY DEFERRED"
                                        : "NOT ENFORCED");
                keys.add(new ForeignKey(
                        entity.id(),
                        relationship.column(),
                        parent.entity().id(),
                        parent.entity().historized(),
                        add,
                        alter + " DROP CONSTRAINT IF EXISTS " + name));
            }
        }
        return keys;
    }
}
