package dev.varve.loadservice.table;

import dev.varve.fold.version.RowHash;
import dev.varve.fold.version.TableRow;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.Scd;
import dev.varve.platform.database.CopyWriter;
import dev.varve.platform.table.EntityTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Turns an entity's rows into what COPY sends. */
public final class RowEncoder {
    private final List<Field> fields = new ArrayList<>();
    private final CopyWriter writer;

    private record Field(String column, BiConsumer<CopyWriter, TableRow> write) {}

    /** {@code clock} is the time of the load. */
    public RowEncoder(EntityTable table, long clock) {
        Entity entity = table.entity();
        add(table.surrogateKey(), (copy, row) -> copy.bigint(row.surrogateKey()));
        for (Property property : entity.properties()) {
            int slot = entity.properties().indexOf(property);
            add(EntityTable.column(property), (copy, row) -> copy.value(property.type(), row.values()[slot]));
        }
        add(EntityTable.SOURCE_SYSTEM, (copy, row) -> copy.text(row.values()[row.values().length - 1]));
        entity.relationships().forEach(relationship -> {
            int index = entity.relationships().indexOf(relationship);
            add(EntityTable.column(relationship), (copy, row) -> copy.bigint(row.references()[index]));
        });
        if (entity.historized()) {
            add(EntityTable.FROM, (copy, row) -> copy.timestamp(row.from()));
        }
        if (table.storesEnd()) {
            add(EntityTable.TO, (copy, row) -> copy.timestamp(row.to()));
        }
        if (RowHash.stored(entity, Scd.SCD1)) {
            add(EntityTable.SCD1_HASH, (copy, row) -> copy.bytea(row.scd1Hash()));
        }
        if (RowHash.stored(entity, Scd.SCD2)) {
            add(EntityTable.SCD2_HASH, (copy, row) -> copy.bytea(row.scd2Hash()));
        }
        add(EntityTable.EFFECTIVE, (copy, row) -> copy.timestamp(row.effective()));
        add(EntityTable.DELETED, (copy, row) -> copy.bool(row.deleted()));
        add(EntityTable.UPDATED, (copy, row) -> copy.timestamp(clock));
        add(EntityTable.LOADED, (copy, row) -> copy.timestamp(clock));
        writer = CopyWriter.detached(fields.size());
    }

    /** The surrogate key is the first, and the time of the row's first load the last. */
    public List<String> columns() {
        return fields.stream().map(Field::column).toList();
    }

    synchronized byte[] encode(TableRow row) {
        writer.row();
        for (Field field : fields) {
            field.write().accept(writer, row);
        }
        return writer.take();
    }

    private void add(String column, BiConsumer<CopyWriter, TableRow> write) {
        fields.add(new Field(column, write));
    }
}
