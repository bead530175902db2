package dev.varve.modelservice.console;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import java.util.List;

/** The entities that one entity reads, and those that read it. The tag {@code lineage} links to them. */
public record Lineage(List<Entity> inputs, List<Entity> readers) {
    public static Lineage of(Model model, Entity entity) {
        return new Lineage(
                model.readingImports(entity).stream()
                        .flatMap(anImport -> model.inputsOf(anImport).stream())
                        .distinct()
                        .toList(),
                model.readersOf(entity));
    }
}
