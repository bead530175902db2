package dev.varve.loadservice.table;

import dev.varve.fold.schema.Column;
import dev.varve.fold.schema.TableSchema;
import dev.varve.fold.version.TableRow;
import dev.varve.model.Property;
import dev.varve.model.value.ValueType;
import dev.varve.platform.database.CopyWriter;

/** Encodes an entity's rows in the binary format of COPY, with all columns in the order of their schema. */
final class RowEncoder {
    private final Column[] columns;
    private final ValueType[] propertyTypes;
    private final long loadTime;
    private final CopyWriter copy;

    RowEncoder(TableSchema schema, long loadTime) {
        this.columns = schema.columns().toArray(Column[]::new);
        this.propertyTypes =
                schema.entity().properties().stream().map(Property::type).toArray(ValueType[]::new);
        this.loadTime = loadTime;
        this.copy = CopyWriter.detached(columns.length);
    }

    /** Both the folding and the writing thread call it. */
    synchronized byte[] encode(TableRow row) {
        copy.row();
        for (Column column : columns) {
            var unused = switch (column.role()) { // as an expression, it must cover every role
                case SURROGATE_KEY -> copy.bigint(row.surrogateKey());
                case PROPERTY -> copy.value(propertyTypes[column.index()], row.values()[column.index()]);
                case REFERENCE -> copy.bigint(row.references()[column.index()]);
                case VALID_FROM -> copy.timestamp(row.from());
                case VALID_TO -> copy.timestamp(row.to());
                case EFFECTIVE -> copy.timestamp(row.effective());
                case DELETED -> copy.bool(row.deleted());
                case LOADED_AT, UPDATED_AT -> copy.timestamp(loadTime);
                case SOURCE_SYSTEM -> copy.text(row.values()[propertyTypes.length]);
                case SCD1_HASH -> copy.bytea(row.scd1Hash());
                case SCD2_HASH -> copy.bytea(row.scd2Hash());
            };
        }
        return copy.take();
    }
}
