package dev.varve.model.findings;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Property;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Two imports that have both stated a property for one key. All three are given by their ids. */
public record ImportOverlap(int firstImport, int secondImport, int property) {

    /** A warning for each pair of imports, about the overlaps that the entity's model still allows. */
    public static List<String> warnings(List<ImportOverlap> overlaps, Entity entity) {
        return overlaps.stream()
                .map(overlap -> List.of(overlap.firstImport, overlap.secondImport))
                .distinct()
                .flatMap(pair -> entity
                        .importById(pair.get(0))
                        .flatMap(first -> entity.importById(pair.get(1))
                                .flatMap(second -> warning(overlaps, entity, first, second)))
                        .stream())
                .toList();
    }

    private static Optional<String> warning(List<ImportOverlap> overlaps, Entity entity, Import first, Import second) {
        String names = entity.properties().stream()
                .filter(property -> overlaps.contains(new ImportOverlap(first.id(), second.id(), property.id())))
                .map(Property::name)
                .filter(name -> !first.omit().contains(name) && !second.omit().contains(name))
                .collect(Collectors.joining(", "));
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(("The imports %s and %s both state %s for the same keys; the later observation wins."
                                + " `omit` leaves a property to one of them.")
                        .formatted(first.name(), second.name(), names));
    }
}
