package dev.varve.importworker.preview;

import dev.varve.model.ColumnUse;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * As much of an import as can be run while it is being edited. It lacks the joins from the first unusable one on, and
 * whatever reads their columns or a missing one. So the other mappings still show their values.
 *
 * @param whole whether nothing had to be left out
 */
public record RunnablePart(Entity entity, Import anImport, boolean whole) {
    /** {@code isReadable} tells whether there are rows for a side, by its number. */
    public static RunnablePart of(Entity entity, Import draft, IntPredicate isReadable) {
        return new RunnablePart(entity, draft, true).withReadable(isReadable);
    }

    public RunnablePart withReadable(IntPredicate isReadable) {
        return without(side -> anImport.joins().get(side - 1).left().isEmpty() || !isReadable.test(side), List.of());
    }

    public List<ColumnUse> uses() {
        return ColumnUse.of(entity, anImport);
    }

    public RunnablePart without(List<ColumnUse> missing) {
        Set<String> ids = missing.stream().map(ColumnUse::id).collect(Collectors.toSet());
        return without(
                side -> {
                    Import.Join join = anImport.joins().get(side - 1);
                    return IntStream.range(0, join.left().size())
                            .anyMatch(pair -> ids.contains(ColumnUse.leftId(join, pair))
                                    || ids.contains(ColumnUse.rightId(join, pair)));
                },
                missing);
    }

    private RunnablePart without(IntPredicate isUnusable, List<ColumnUse> missing) {
        int joins = (int) IntStream.rangeClosed(1, anImport.joins().size())
                .takeWhile(isUnusable.negate())
                .count();
        List<ColumnUse> lost = new ArrayList<>(missing);
        Import withoutConditions = anImport.withJoins(
                anImport.joins().stream()
                        .map(join -> join.withColumns(List.of(), List.of()))
                        .toList(),
                anImport.time(),
                anImport.deduplicate());
        ColumnUse.of(entity, withoutConditions).stream()
                .filter(use -> use.candidates().stream().anyMatch(candidate -> candidate.side() > joins))
                .forEach(lost::add);
        if (lost.isEmpty() && joins == anImport.joins().size()) {
            return this;
        }
        Map<String, Mapping> mappings = new LinkedHashMap<>(anImport.mappings());
        List<String> omit = new ArrayList<>(anImport.omit());
        Set<Integer> unfilled =
                lost.stream().map(ColumnUse::property).filter(Objects::nonNull).collect(Collectors.toSet());
        entity.properties().stream()
                .filter(property -> unfilled.contains(property.id()))
                .forEach(property -> omit.add(property.name()));
        if (unfilled.contains(ColumnUse.SOURCE_SYSTEM)) {
            mappings.remove(Import.SOURCE_SYSTEM);
        }
        boolean dated = lost.stream().noneMatch(use -> use.id().equals(ColumnUse.TIME));
        List<Import.SortKey> order = anImport.deduplicate();
        Import part = anImport.withWhere(lost.stream().anyMatch(ColumnUse::isOfWhere) ? null : anImport.where())
                .withMappings(mappings, omit)
                .withJoins(
                        anImport.joins().subList(0, joins),
                        dated ? anImport.time() : null,
                        order == null
                                ? null
                                : order.stream()
                                        .filter(key -> anImport.sideOf(key.column()) <= joins)
                                        .toList());
        return new RunnablePart(entity, part, false);
    }
}
