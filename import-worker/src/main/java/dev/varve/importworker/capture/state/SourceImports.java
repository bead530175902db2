package dev.varve.importworker.capture.state;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Source;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The imports that read one database.
 *
 * @param readers by table, the ids of the imports that read it
 */
public record SourceImports(Source.Database source, Map<String, Set<Integer>> readers, Model model) {
    /** By source name, for the databases that at least one import reads. */
    public static Map<String, SourceImports> bySource(Model model) {
        Map<String, SourceImports> bySource = new HashMap<>();
        for (Entity entity : model.entities()) {
            for (Import anImport : entity.imports()) {
                if (model.sourceOf(anImport) instanceof Source.Database source) {
                    Map<String, Set<Integer>> readers = bySource.computeIfAbsent(
                                    source.name(), name -> new SourceImports(source, new TreeMap<>(), model))
                            .readers();
                    anImport.sideNames()
                            .forEach(table -> readers.computeIfAbsent(table, name -> new HashSet<>())
                                    .add(anImport.id()));
                }
            }
        }
        return bySource;
    }

    public Set<String> tables() {
        return readers.keySet();
    }

    public Set<Integer> readersOf(String table) {
        return readers.getOrDefault(table, Set.of());
    }
}
