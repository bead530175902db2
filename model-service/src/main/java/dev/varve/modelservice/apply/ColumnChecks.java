package dev.varve.modelservice.apply;

import dev.varve.expression.text.Suggestions;
import dev.varve.model.ColumnUse;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.error.Remedy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Checks that the columns which new and changed mappings read exist in a captured database's tables. Unchanged mappings
 * are not checked, so a model that is in use can always be applied again.
 */
final class ColumnChecks {
    private final List<ColumnReader> changed;

    /** A property's mapping, {@code time} or one column of a join, with all the columns that it reads. */
    private record ColumnReader(Entity entity, Import anImport, List<ColumnUse> uses) {
        /** What must stay the same for the reader to count as unchanged. */
        List<Object> identity() {
            List<Object> identity = new ArrayList<>(List.of(anImport.id(), tables()));
            uses.forEach(use -> identity.add(List.of(use.id(), use.names())));
            return identity;
        }

        List<String> tables() {
            return uses.stream()
                    .flatMap(use -> use.candidates().stream())
                    .map(candidate -> anImport.sideNames().get(candidate.side()))
                    .distinct()
                    .toList();
        }
    }

    ColumnChecks(Model current, Model next, Source source) {
        Set<List<Object>> known = new HashSet<>();
        readers(current, source).forEach(reader -> known.add(reader.identity()));
        changed = readers(next, source).stream()
                .filter(reader -> !known.contains(reader.identity()))
                .toList();
    }

    /** The tables whose columns {@link #check} needs. */
    List<String> tables() {
        return changed.stream()
                .flatMap(reader -> reader.tables().stream())
                .distinct()
                .toList();
    }

    /**
     * Adds an error for a mapping none of whose columns exist, and a warning for an expression that lacks only some.
     */
    void check(Map<String, List<String>> columns, List<String> errors, List<String> warnings) {
        for (ColumnReader reader : changed) {
            if (columns.keySet().containsAll(reader.tables())) {
                Function<Integer, List<String>> ofSide = side ->
                        columns.getOrDefault(reader.anImport().sideNames().get(side), List.of());
                List<ColumnUse> lacking = reader.uses().stream()
                        .filter(use -> !use.reachesInto(ofSide))
                        .toList();
                List<String> findings = lacking.size() == reader.uses().size() ? errors : warnings;
                lacking.forEach(use -> findings.add(message(reader, use, ofSide)));
            }
        }
    }

    private static String message(ColumnReader reader, ColumnUse use, Function<Integer, List<String>> columnsOfSide) {
        ColumnUse.Candidate first = use.candidates().get(0);
        return "In the import '%s' of %s, %s %s, which the table '%s' doesn't have.%s Correct the name%s."
                .formatted(
                        reader.anImport().name(),
                        reader.entity().slug(),
                        use.id().equals(ColumnUse.TIME) ? Remedy.TIME_READS : use.reader() + " reads the column",
                        use.quotedNames(),
                        reader.anImport().sideNames().get(first.side()),
                        Suggestions.nearest(first.name(), columnsOfSide.apply(first.side()))
                                .map(name -> " Its nearest column is '" + name + "'.")
                                .orElse(""),
                        use.property() == null ? "" : " " + Remedy.MAP_OR_OMIT_ONE);
    }

    private static List<ColumnReader> readers(Model model, Source source) {
        List<ColumnReader> readers = new ArrayList<>();
        for (Entity entity : model.entities()) {
            for (Import anImport : entity.imports()) {
                if (source.name().equals(anImport.source())) {
                    Map<String, List<ColumnUse>> byReader = new LinkedHashMap<>();
                    for (ColumnUse use : ColumnUse.of(entity, anImport)) {
                        Integer property = use.property();
                        byReader.computeIfAbsent(
                                        property == null ? use.id() : ColumnUse.propertyId(property),
                                        id -> new ArrayList<>())
                                .add(use);
                    }
                    byReader.values().forEach(uses -> readers.add(new ColumnReader(entity, anImport, uses)));
                }
            }
        }
        return readers;
    }
}
