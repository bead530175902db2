package dev.varve.model;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.google.common.collect.Iterables;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one source entity fills an entity.
 *
 * @param streamJob the lasting job of an import from topics or a database; 0 for files
 * @param source null for the implicit import
 * @param from the primary source entity: a table, a topic or a file's name
 * @param mappings by property name or {@link #SOURCE_SYSTEM}; other properties take the column of their name
 * @param time the column that dates each row
 * @param deduplicate the sort order whose first row of each key is kept; null for no deduplication
 * @param maxShrink the share of its keys that a {@code clear} file may lose without being held; null for the default
 * @param tables patterns for the tables whose events are read from the topic; empty where it holds just one table
 * @param formerColumns by {@link ColumnUse#id()}, the names that earlier model versions read there, the latest first.
 *     A property whose mapping has ever changed has an entry, even an empty one. No model file states them.
 */
public record Import(
        int id,
        long streamJob,
        String name,
        @Nullable String source,
        String from,
        List<Join> joins,
        Map<String, Mapping> mappings,
        List<String> omit,
        Mode mode,
        boolean clear,
        boolean distinct,
        Mapping.@Nullable Column time,
        BadRows badRows,
        @Nullable List<SortKey> deduplicate,
        @Nullable BigDecimal maxShrink,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> tables,
        @JsonSetter(nulls = Nulls.AS_EMPTY) Snapshots snapshots,

        @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, List<String>> formerColumns) {

    public static final String SOURCE_SYSTEM = "BG_SourceSystem";

    public enum Mode {
        INSERT,
        UPDATE,
        MERGE
    }

    public enum BadRows {
        FAIL,
        REJECT
    }

    /** Whether a snapshot in the topic may be filtered, or has every row, so that the keys it lacks have vanished. */
    public enum Snapshots {
        @JsonEnumDefaultValue
        PARTIAL,
        COMPLETE
    }

    public record SortKey(String column, boolean descending) {}

    /**
     * An equi-join whose columns are known as {@code alias.column}.
     *
     * @param left columns of the primary source entity, or {@code alias.column} of an earlier join
     * @param right as many columns of {@code from}
     */
    public record Join(String from, String alias, List<String> left, List<String> right, boolean inner) {}

    /** An import without ids, and with every option at its default. */
    public static Import withDefaults(String name, @Nullable String source, String from) {
        return new Import(
                0,
                0,
                name,
                source,
                from,
                List.of(),
                Map.of(),
                List.of(),
                Mode.MERGE,
                false,
                false,
                null,
                BadRows.FAIL,
                null,
                null,
                List.of(),
                Snapshots.PARTIAL,
                Map.of());
    }

    /** The table or topic of each side: {@code from}, then that of each join. */
    public List<String> sideNames() {
        return Stream.concat(Stream.of(from), joins.stream().map(Join::from)).toList();
    }

    /** The side that has the column: a join's for {@code alias.column}, else 0. */
    public int sideOf(String column) {
        return 1
                + Iterables.indexOf(
                        joins,
                        join -> column.regionMatches(
                                true, 0, join.alias() + ".", 0, join.alias().length() + 1));
    }

    /** The stated mapping, or else the column of the property's name. Null where the property is derived from others. */
    public @Nullable Mapping mappingOf(Property property) {
        Mapping mapping = mappings.get(property.name());
        return mapping == null && property.expression() == null ? Mapping.Column.named(property.name()) : mapping;
    }

    /** The names that earlier model versions read at that {@link ColumnUse#id()}. */
    public List<String> formerNames(String use) {
        return formerColumns.getOrDefault(use, List.of());
    }

    public Import withFormerColumns(Map<String, List<String>> columns) {
        return with(id, streamJob, mappings, omit, columns);
    }

    public Import withIds(int newId, long newStreamJob) {
        return with(newId, newStreamJob, mappings, omit, formerColumns);
    }

    public Import withMappings(Map<String, Mapping> newMappings, List<String> newOmit) {
        return with(id, streamJob, newMappings, newOmit, formerColumns);
    }

    private Import with(
            int id,
            long streamJob,
            Map<String, Mapping> mappings,
            List<String> omit,
            Map<String, List<String>> formerColumns) {
        return new Import(
                id,
                streamJob,
                name,
                source,
                from,
                joins,
                mappings,
                omit,
                mode,
                clear,
                distinct,
                time,
                badRows,
                deduplicate,
                maxShrink,
                tables,
                snapshots,
                formerColumns);
    }
}
