package dev.varve.platform.table;

import dev.varve.fold.version.RowHash;
import dev.varve.model.Entity;
import dev.varve.model.Names;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import dev.varve.model.Scd;
import dev.varve.model.Settings;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An entity's table in PostgreSQL. All names that it gives are quoted where they need it. */
public record EntityTable(Entity entity, Settings settings) {
    public static final String FROM = "bg_validfromtimestamp";
    public static final String TO = "bg_validtotimestamp";
    public static final String EFFECTIVE = "bg_effectivetimestamp";
    public static final String DELETED = "bg_isdeleted";
    public static final String LOADED = "bg_loadtimestamp";
    public static final String UPDATED = "bg_updatetimestamp";
    public static final String SOURCE_SYSTEM = "bg_sourcesystem";
    public static final String SCD1_HASH = "bg_rowhashscd1";
    public static final String SCD2_HASH = "bg_rowhashscd2";

    static final String BEGIN = literal(Times.text(Times.BEGIN));
    static final String END = literal(Times.text(Times.END));
    private static final String NOW = "now() AT TIME ZONE 'UTC'";

    /**
     * One column.
     *
     * @param id stays the same through a rename
     * @param unknown SQL for its value in the unknown member
     */
    record Column(String id, String name, String type, boolean required, String unknown) {}

    /** An index, and what it covers in a form that a rename doesn't change. */
    public record Index(String name, String create, String covers) {
        public String drop() {
            return "DROP INDEX IF EXISTS cor." + name;
        }
    }

    public String name() {
        return "cor." + quote(Names.table(entity.slug()));
    }

    public String surrogateKey() {
        return quote(Names.surrogateKey(entity.slug()));
    }

    public boolean storesEnd() {
        return entity.historized() && settings.persistValidity();
    }

    public static String column(Property property) {
        return quote(property.column());
    }

    public static String column(Relationship relationship) {
        return quote(relationship.column());
    }

    public static String type(ValueType type) {
        return switch (type) {
            case TEXT -> "text";
            case INTEGER -> "bigint";
            case DECIMAL -> "numeric";
            case BOOLEAN -> "boolean";
            case DATE -> "date";
            case TIMESTAMP -> "timestamp";
        };
    }

    /** SQL for the length of a row's texts. PostgreSQL knows it without unpacking a large one. */
    public static String textBytes(Entity entity) {
        return entity.properties().stream()
                .filter(property -> property.type() == ValueType.TEXT)
                .map(property -> " + coalesce(octet_length(" + column(property) + "), 0)")
                .collect(Collectors.joining("", "0::bigint", ""));
    }

    public static String columns(List<Property> properties) {
        return properties.stream().map(EntityTable::column).collect(Collectors.joining(", "));
    }

    public List<Property> via(Relationship relationship) {
        return relationship.via().stream()
                .map(name -> entity.property(name).orElseThrow())
                .toList();
    }

    /** The unique key, whose last part lets a real member have the unknown member's values, and one on each via. */
    public List<Index> indexes() {
        List<Index> indexes = new ArrayList<>();
        String start = entity.historized() ? ", " + FROM : "";
        String unique = "entity_" + entity.id() + "_key";
        indexes.add(new Index(
                unique,
                "CREATE UNIQUE INDEX %s ON %s (%s%s, (%s = -1)) WITH (fillfactor = 70)"
                        .formatted(unique, name(), columns(entity.keys()), start, surrogateKey()),
                start));
        entity.relationships().stream().map(this::via).distinct().forEach(via -> {
            String ids = via.stream().map(property -> "_" + property.id()).collect(Collectors.joining());
            String name = Names.fit("entity_" + entity.id() + "_via" + ids, "");
            indexes.add(new Index(name, "CREATE INDEX %s ON %s (%s)".formatted(name, name(), columns(via)), ids));
        });
        return indexes;
    }

    /** Writes the unknown member if it is missing or differs, and else changes no row. */
    public String restoreUnknown() {
        List<Column> all = columns();
        List<Column> compared =
                all.stream().filter(column -> !column.unknown().equals(NOW)).toList();
        return """
                INSERT INTO %1$s AS t (%2$s) VALUES (%3$s) ON CONFLICT (%4$s)
                DO UPDATE SET (%2$s) = (%5$s) WHERE (%6$s) IS DISTINCT FROM (%7$s)""".formatted(
                        name(),
                        names("", all),
                        all.stream().map(Column::unknown).collect(Collectors.joining(", ")),
                        surrogateKey(),
                        names("excluded.", all),
                        names("t.", compared),
                        names("excluded.", compared));
    }

    private static String names(String prefix, List<Column> columns) {
        return columns.stream().map(column -> prefix + column.name()).collect(Collectors.joining(", "));
    }

    List<Column> columns() {
        List<Column> columns = new ArrayList<>();
        columns.add(new Column("key", surrogateKey(), "bigint", true, "-1"));
        for (Property property : entity.properties()) {
            columns.add(new Column(
                    "property " + property.id(),
                    column(property),
                    type(property.type()),
                    property.key(),
                    literal(property.unknownValue())));
        }
        entity.relationships().forEach(relationship -> columns.add(fixed(column(relationship), "bigint", "-1")));
        if (entity.historized()) {
            columns.add(fixed(FROM, "timestamp", BEGIN));
        }
        if (storesEnd()) {
            columns.add(fixed(TO, "timestamp", END));
        }
        columns.add(fixed(EFFECTIVE, "timestamp", BEGIN));
        columns.add(fixed(DELETED, "boolean", "false"));
        columns.add(fixed(LOADED, "timestamp", NOW));
        columns.add(fixed(UPDATED, "timestamp", NOW));
        columns.add(fixed(SOURCE_SYSTEM, "text", null));
        if (RowHash.stored(entity, Scd.SCD1)) {
            columns.add(fixed(SCD1_HASH, "bytea", null));
        }
        if (RowHash.stored(entity, Scd.SCD2)) {
            columns.add(fixed(SCD2_HASH, "bytea", null));
        }
        return columns;
    }

    private static Column fixed(String name, String type, @Nullable String unknown) {
        return new Column(name, name, type, unknown != null, unknown == null ? "NULL" : unknown);
    }

    /** A name as a quoted identifier. */
    public static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Reads the same whatever {@code standard_conforming_strings} is. */
    static String literal(String text) {
        return (text.contains("\\") ? "E'" : "'") + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }
}
