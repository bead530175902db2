package dev.varve.fold.schema;

import dev.varve.fold.schema.Column.Role;
import dev.varve.fold.version.RowHash;
import dev.varve.fold.version.TableRow;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import dev.varve.model.Scd;
import dev.varve.model.Settings;
import dev.varve.model.value.Times;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one list of an entity table's columns. DDL, readers and writers all follow it. */
public record TableSchema(Entity entity, Settings settings) {
    private static final String UNKNOWN_KEY = Long.toString(TableRow.UNKNOWN);

    /** Whether rows store their end. If not, a version ends where the key's next one starts. */
    public boolean storesEnd() {
        return entity.historized() && settings.persistValidity();
    }

    /** In the order of a new table. A migration adds columns at the end, so address them by name. */
    public List<Column> columns() {
        String begin = Times.text(Times.BEGIN);
        List<Column> columns = new ArrayList<>();
        columns.add(new Column(
                "key",
                DatabaseNames.surrogateKey(entity.slug()),
                Role.SURROGATE_KEY,
                0,
                Column.Type.INTEGER,
                true,
                UNKNOWN_KEY));
        for (int i = 0; i < entity.properties().size(); i++) {
            Property property = entity.properties().get(i);
            columns.add(new Column(
                    "property " + property.id(),
                    property.column(),
                    Role.PROPERTY,
                    i,
                    Column.Type.of(property.type()),
                    property.key(),
                    property.unknownValue()));
        }
        for (int i = 0; i < entity.relationships().size(); i++) {
            String name = entity.relationships().get(i).column();
            columns.add(
                    new Column("reference " + name, name, Role.REFERENCE, i, Column.Type.INTEGER, true, UNKNOWN_KEY));
        }
        if (entity.historized()) {
            columns.add(required(Column.VALID_FROM, Role.VALID_FROM, Column.Type.TIMESTAMP, begin));
        }
        if (storesEnd()) {
            columns.add(required(Column.VALID_TO, Role.VALID_TO, Column.Type.TIMESTAMP, Times.text(Times.END)));
        }
        columns.add(required(Column.EFFECTIVE, Role.EFFECTIVE, Column.Type.TIMESTAMP, begin));
        columns.add(required(Column.DELETED, Role.DELETED, Column.Type.BOOLEAN, "false"));
        columns.add(required(Column.LOADED_AT, Role.LOADED_AT, Column.Type.TIMESTAMP, null));
        columns.add(required(Column.UPDATED_AT, Role.UPDATED_AT, Column.Type.TIMESTAMP, null));
        columns.add(optional(Column.SOURCE_SYSTEM, Role.SOURCE_SYSTEM, Column.Type.TEXT));
        if (RowHash.stored(entity, Scd.SCD1)) {
            columns.add(optional(Column.SCD1_HASH, Role.SCD1_HASH, Column.Type.BYTES));
        }
        if (RowHash.stored(entity, Scd.SCD2)) {
            columns.add(optional(Column.SCD2_HASH, Role.SCD2_HASH, Column.Type.BYTES));
        }
        return columns;
    }

    /** The properties that hold the parent's business key. */
    public List<Property> via(Relationship relationship) {
        return relationship.via().stream()
                .map(name -> entity.property(name).orElseThrow())
                .toList();
    }

    private static Column required(String name, Role role, Column.Type type, @Nullable String unknownValue) {
        return new Column(name, name, role, 0, type, true, unknownValue);
    }

    private static Column optional(String name, Role role, Column.Type type) {
        return new Column(name, name, role, 0, type, false, null);
    }
}
