package dev.varve.importworker.capture.columns;

import dev.varve.model.ColumnUse;
import dev.varve.model.ColumnUse.Candidate;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.NestedName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What all of a model's imports read of one captured table.
 *
 * @param filters by import id, the {@code where} of those that take their rows from this table
 */
record TableReads(List<Read> reads, Map<Integer, String> filters) {
    /**
     * One {@link ColumnUse}, as far as it concerns this table.
     *
     * @param exists whether the source has its column now, in this table or in another of the import
     */
    record Read(
            int importId, @Nullable Integer property, List<String> names, List<String> formerNames, boolean exists) {
        List<String> among(Collection<String> columns) {
            List<String> found = matches(names, columns);
            return found.isEmpty() ? matches(formerNames, columns) : found;
        }

        private static List<String> matches(List<String> names, Collection<String> columns) {
            return names.stream()
                    .flatMap(name -> NestedName.columnsRead(name, columns).stream())
                    .toList();
        }
    }

    /** {@code columns} has the present columns of the source's tables, by table. */
    static TableReads of(Model model, String source, String table, Map<String, List<String>> columns) {
        List<Read> reads = new ArrayList<>();
        Map<Integer, String> filters = new HashMap<>();
        for (Entity entity : model.entities()) {
            for (Import anImport : entity.imports()) {
                if (source.equals(anImport.source()) && anImport.sideNames().contains(table)) {
                    ColumnUse.of(entity, anImport).forEach(use -> addReads(anImport, use, table, columns, reads));
                    String where = anImport.where();
                    if (where != null && anImport.from().equals(table)) {
                        filters.put(anImport.id(), where);
                    }
                }
            }
        }
        return new TableReads(reads, filters);
    }

    private static void addReads(
            Import anImport, ColumnUse use, String table, Map<String, List<String>> columns, List<Read> reads) {
        List<String> tables = anImport.sideNames();
        Function<Integer, List<String>> columnsOfSide = side -> columns.getOrDefault(tables.get(side), List.of());
        // address_city may mean city of the joined table address, but only if the first table has no such column.
        boolean ofFirstSide = use.candidates().stream()
                .anyMatch(candidate -> candidate.side() == 0 && candidate.isAmong(columnsOfSide.apply(0)));
        List<Candidate> meant = use.candidates().stream()
                .filter(candidate -> !candidate.loose() || !ofFirstSide)
                .toList();
        for (int side = 0; side < tables.size(); side++) {
            List<String> names = ColumnUse.namesOn(side, meant);
            if (tables.get(side).equals(table) && !names.isEmpty()) {
                reads.add(new Read(
                        anImport.id(),
                        use.property(),
                        names,
                        ColumnUse.namesOn(side, use.former()),
                        use.reachesInto(columnsOfSide)));
            }
        }
    }

    /** Those of the columns that are read. A former name is read in the events from before its rename. */
    Set<String> among(Collection<String> columns) {
        Set<String> read = new HashSet<>();
        reads.forEach(one -> read.addAll(one.among(columns)));
        return read;
    }

    /** Whether an import reads a column that the source lacks, so that it will stop when it gets that far. */
    boolean lacksColumn() {
        return reads.stream().anyMatch(read -> !read.exists());
    }
}
