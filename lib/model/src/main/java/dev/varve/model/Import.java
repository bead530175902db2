package dev.varve.model;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.google.common.collect.Iterables;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a table, a topic, a file or an entity of a source fills an entity.
 *
 * @param streamJob the id of the long-running job that runs the import; 0 for files
 * @param source the source's name; null for the implicit import, which takes uploads where no declared import reads
 *     files
 * @param from the table, topic, file name or entity that gives the rows, before any join
 * @param where an expression over the source's columns; a row for which it isn't true doesn't exist for this import
 * @param mappings by property name or {@link #SOURCE_SYSTEM}; a property without one reads the column of its own name
 * @param omit the properties that this import says nothing about
 * @param clear whether each file is a full export, so that a key which it lacks is gone
 * @param time the column that dates each row
 * @param deduplicate keeps only the first row of each key in this sort order; null for no deduplication
 * @param maxShrink the share of its keys that a {@code clear} file may lose before its load is held; null for the
 *     default
 * @param tables patterns for the tables whose events are read from the topic; empty if the topic holds just one table
 * @param formerColumns the column names that earlier model versions read, by {@link ColumnUse#id()}, the latest first.
 *     A property whose mapping has ever changed has an entry, which may be empty. Varve records this itself; it is not
 *     part of a model file.
 */
public record Import(
        int id,
        long streamJob,
        String name,
        @Nullable String source,
        String from,
        List<Join> joins,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String where,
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

    /** The key in {@link #mappings()} that fills the table's source system column instead of a property. */
    public static final String SOURCE_SYSTEM = "BG_SourceSystem";

    /** Which rows of a file are loaded: those of new keys, those of existing keys, or both. */
    public enum Mode {
        INSERT,
        UPDATE,
        MERGE
    }

    /** Whether a bad row fails its file's load, or is set aside as a reject. */
    public enum BadRows {
        FAIL,
        REJECT
    }

    /**
     * What a Debezium snapshot in the topic is known to hold. A {@code COMPLETE} one has every row of its table, so a
     * key that it lacks is gone. A {@code PARTIAL} one may be filtered.
     */
    public enum Snapshots {
        @JsonEnumDefaultValue
        PARTIAL,
        COMPLETE
    }

    public record SortKey(String column, boolean descending) {}

    /**
     * An equi-join with another table, topic, file or entity, whose columns are then named {@code alias.column}.
     *
     * @param left columns of the import's {@code from}, or {@code alias.column} of an earlier join
     * @param right the columns of this join's {@code from} that must equal them, pair by pair
     * @param inner whether a row without a partner is left out
     * @param full whether the rows of this join's {@code from} that are no row's partner are kept too
     */
    public record Join(
            String from,
            String alias,
            List<String> left,
            List<String> right,
            boolean inner,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean full) {
        public Join withFrom(String other) {
            return new Join(other, alias, left, right, inner, full);
        }

        public Join withColumns(List<String> otherLeft, List<String> otherRight) {
            return new Join(from, alias, otherLeft, otherRight, inner, full);
        }
    }

    /** An import without ids, and with every option at its default. */
    public static Import withDefaults(String name, @Nullable String source, String from) {
        return new Import(
                0,
                0,
                name,
                source,
                from,
                List.of(),
                null,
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

    /**
     * The number of the side that a column name belongs to: n for {@code alias.column} of the nth join, otherwise 0.
     */
    public int sideOf(String column) {
        return 1 + Iterables.indexOf(joins, join -> isOfJoin(column, join.alias()));
    }

    /** Whether the name is {@code alias.column}, in any case. */
    public static boolean isOfJoin(String column, String alias) {
        return column.regionMatches(true, 0, alias + ".", 0, alias.length() + 1);
    }

    /**
     * The property's declared mapping, or by default the column of the property's name. Null if it has no mapping and
     * its expression derives it from other properties.
     */
    public @Nullable Mapping mappingOf(Property property) {
        Mapping mapping = mappings.get(property.name());
        return mapping == null && property.expression() == null ? Mapping.Column.named(property.name()) : mapping;
    }

    /** The column names that earlier model versions read for the use with that {@link ColumnUse#id()}. */
    public List<String> formerNames(String use) {
        return formerColumns.getOrDefault(use, List.of());
    }

    /** Whether a stream's {@code where} was ever added, changed or removed. */
    public boolean wasRefiltered() {
        return formerColumns.containsKey(ColumnUse.WHERE);
    }

    public Import withFormerColumns(Map<String, List<String>> columns) {
        return with(id, streamJob, from, joins, where, mappings, omit, columns);
    }

    public Import withIds(int newId, long newStreamJob) {
        return with(newId, newStreamJob, from, joins, where, mappings, omit, formerColumns);
    }

    public Import withMappings(Map<String, Mapping> newMappings, List<String> newOmit) {
        return with(id, streamJob, from, joins, where, newMappings, newOmit, formerColumns);
    }

    public Import withWhere(@Nullable String newWhere) {
        return with(id, streamJob, from, joins, newWhere, mappings, omit, formerColumns);
    }

    /** The same import with other joins, and with the options that name columns besides those of the mappings. */
    public Import withJoins(
            List<Join> newJoins, Mapping.@Nullable Column newTime, @Nullable List<SortKey> newDeduplicate) {
        return new Import(
                id,
                streamJob,
                name,
                source,
                from,
                newJoins,
                where,
                mappings,
                omit,
                mode,
                clear,
                distinct,
                newTime,
                badRows,
                newDeduplicate,
                maxShrink,
                tables,
                snapshots,
                formerColumns);
    }

    /** The same import with the function applied to its {@code from} and to that of each join. */
    public Import withSideNames(UnaryOperator<String> rename) {
        List<Join> renamed = joins.stream()
                .map(join -> join.withFrom(rename.apply(join.from())))
                .toList();
        return with(id, streamJob, rename.apply(from), renamed, where, mappings, omit, formerColumns);
    }

    private Import with(
            int id,
            long streamJob,
            String from,
            List<Join> joins,
            @Nullable String where,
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
                where,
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
