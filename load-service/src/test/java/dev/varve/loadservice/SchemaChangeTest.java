package dev.varve.loadservice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.schema.Alteration;
import dev.varve.fold.schema.Column;
import dev.varve.fold.schema.Migration;
import dev.varve.fold.schema.SchemaChange;
import dev.varve.model.Model;
import dev.varve.platform.table.MigrationSql;
import dev.varve.platform.table.UserViews;
import dev.varve.testing.TestModels;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The typed changes between two model versions, and the order of their SQL. {@link MigratorTest} runs such SQL. */
class SchemaChangeTest {
    private static final String ITEM = "entities: [{title: Item, properties: [{name: id, key: true}, %s]}]";

    @Test
    void aChangedEntityListsItsAlterationsInOrder() {
        Migration migration = between(
                ITEM.formatted("{name: a}, {name: b}, {name: size, type: integer}"),
                ITEM.formatted("{name: size, type: decimal}, {name: c, was: b, unknown: none}, {name: d}"));

        assertThat(migration.changes()).singleElement().isInstanceOfSatisfying(SchemaChange.AlterTable.class, alter -> {
            List<Column> old = alter.before().columns();
            List<Column> columns = alter.table().columns();
            assertThat(alter.alterations())
                    .containsExactly(
                            new Alteration.DropColumn(old.get(2)),
                            new Alteration.RenameColumn("b", columns.get(3)),
                            new Alteration.CastColumn(Column.Type.INTEGER, columns.get(2)),
                            new Alteration.ChangeUnknownValue(columns.get(3)),
                            new Alteration.AddColumn(columns.get(4)));
        });
    }

    @Test
    void aRenameRefoldsNothingAndKeepsTheViews() {
        Migration migration = between(ITEM.formatted("{name: a}"), ITEM.formatted("{name: b, was: a}"));

        assertThat(migration.refolds(migration.to().entities().get(0))).isFalse();
        assertThat(MigrationSql.of(migration.changes(), UserViews.NONE))
                .containsExactly(
                        "ALTER TABLE cor.\"cor_en_item\" RENAME COLUMN \"a\" TO \"b\"",
                        "ALTER VIEW cor.\"cor_en_item_result\" RENAME COLUMN \"a\" TO \"b\"",
                        "ALTER VIEW cor.\"cor_en_item_current\" RENAME COLUMN \"a\" TO \"b\"");
    }

    @Test
    void aForeignKeyIsAbsentWhileItsParentLosesVersions() {
        Migration migration = between(
                TestWarehouse.SHOP, TestWarehouse.SHOP.replace("title: Customer", "title: Customer\n    scd: 1"));

        assertThat(migration.beforeRefold())
                .hasExactlyElementsOfTypes(SchemaChange.DropForeignKey.class, SchemaChange.AlterTable.class);
        assertThat(migration.afterRefold()).hasExactlyElementsOfTypes(SchemaChange.AddForeignKey.class);
    }

    @Test
    void newTablesAreCreatedAndNotAltered() {
        Migration migration = new Migration(Model.EMPTY, TestModels.of(TestWarehouse.SHOP));

        assertThat(migration.changes())
                .hasExactlyElementsOfTypes(
                        SchemaChange.CreateTable.class,
                        SchemaChange.CreateTable.class,
                        SchemaChange.AddForeignKey.class);
        assertThat(migration.alteredEntities()).isEmpty();
    }

    @Test
    void aChangeOfMirrorsAloneChangesNoTable() {
        Migration migration = between(TestWarehouse.SHOP, "mirrors: [{name: lake, delta: {path: lake}}]");

        assertThat(migration.to().mirrors()).hasSize(1);
        assertThat(migration.changes()).isEmpty();
        assertThat(migration.changedEntities()).isEmpty();
        assertThat(migration.to().entities()).noneMatch(migration::refolds);
    }

    private static Migration between(String before, String after) {
        Model from = TestModels.of(before);
        return new Migration(from, TestModels.plan(from, after).next());
    }
}
