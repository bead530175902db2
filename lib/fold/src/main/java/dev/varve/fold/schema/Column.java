package dev.varve.fold.schema;

import dev.varve.model.value.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * A column of an entity's table.
 *
 * @param id identifies the column across model versions, also when it is renamed
 * @param index the position of its property or relationship in the entity; 0 for other roles
 * @param required whether it is never null
 * @param unknownValue its canonical text in the unknown member; null for none, and for the clock times of loads
 */
public record Column(
        String id,
        String name,
        Role role,
        int index,
        Type type,
        boolean required,
        @Nullable String unknownValue) {
    // No property can collide with these names: see DatabaseNames.isReserved.
    public static final String VALID_FROM = "bg_validfromtimestamp";
    public static final String VALID_TO = "bg_validtotimestamp";
    public static final String EFFECTIVE = "bg_effectivetimestamp";
    public static final String DELETED = "bg_isdeleted";
    public static final String LOADED_AT = "bg_loadtimestamp";
    public static final String UPDATED_AT = "bg_updatetimestamp";
    public static final String SOURCE_SYSTEM = "bg_sourcesystem";
    public static final String SCD1_HASH = "bg_rowhashscd1";
    public static final String SCD2_HASH = "bg_rowhashscd2";

    /** What a column holds. A writer or reader of rows switches over it. */
    public enum Role {
        SURROGATE_KEY,
        PROPERTY,
        /** The surrogate key of a parent's version. */
        REFERENCE,
        VALID_FROM,
        VALID_TO,
        EFFECTIVE,
        DELETED,
        /** The clock time of the load that inserted the row. */
        LOADED_AT,
        /** The clock time of the last load that wrote the row. */
        UPDATED_AT,
        SOURCE_SYSTEM,
        SCD1_HASH,
        SCD2_HASH
    }

    /** The types of properties, and bytes for the hashes. */
    public enum Type {
        TEXT,
        INTEGER,
        DECIMAL,
        BOOLEAN,
        DATE,
        TIMESTAMP,
        BYTES;

        public static Type of(ValueType type) {
            return switch (type) {
                case TEXT -> TEXT;
                case INTEGER -> INTEGER;
                case DECIMAL -> DECIMAL;
                case BOOLEAN -> BOOLEAN;
                case DATE -> DATE;
                case TIMESTAMP -> TIMESTAMP;
            };
        }
    }

    /** Whether it holds a clock time, which the writer supplies and no fold computes. */
    public boolean isLoadTime() {
        return role == Role.LOADED_AT || role == Role.UPDATED_AT;
    }
}
