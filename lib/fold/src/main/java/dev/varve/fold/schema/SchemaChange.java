package dev.varve.fold.schema;

import dev.varve.model.Relationship;
import java.util.List;

/** One step that takes the entity tables from one model version to the next. {@link Migration} computes them. */
public sealed interface SchemaChange {
    /** The table that it concerns: as it will be, or as it was if something is dropped. */
    TableSchema table();

    /** The new table holds the unknown member and nothing else. */
    record CreateTable(TableSchema table) implements SchemaChange {}

    record DropTable(TableSchema table) implements SchemaChange {}

    /**
     * The entity or the settings are defined in another way.
     *
     * @param alterations in the order in which to apply them. If there are none, only what a database derives from the
     *     definition may differ, such as views and indexes.
     */
    record AlterTable(TableSchema before, TableSchema table, List<Alteration> alterations) implements SchemaChange {}

    /** Apply it after the rows are refolded, when the references are right again. */
    record AddForeignKey(TableSchema table, Relationship relationship, TableSchema parent, boolean enforced)
            implements SchemaChange {}

    record DropForeignKey(TableSchema table, Relationship relationship) implements SchemaChange {}
}
