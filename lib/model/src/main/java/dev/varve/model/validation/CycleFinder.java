package dev.varve.model.validation;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds cycles in a directed graph of names, such as relationships between entities or expressions that read each
 * other.
 */
final class CycleFinder {
    private CycleFinder() {}

    /** Cycles that share no node, each ending with its first node again. Edges to unknown nodes are ignored. */
    static List<List<String>> in(Map<String, List<String>> edges) {
        Map<String, List<String>> left = new LinkedHashMap<>(edges);
        List<List<String>> cycles = new ArrayList<>();
        while (!left.isEmpty()) {
            if (!left.values().removeIf(targets -> targets.stream().noneMatch(left::containsKey))) {
                List<String> cycle = walk(left);
                cycles.add(cycle);
                cycle.forEach(left::remove);
            }
        }
        return cycles;
    }

    /** Follows edges until a node repeats. The caller has removed all dead ends, so one must. */
    private static List<String> walk(Map<String, List<String>> edges) {
        List<String> path = new ArrayList<>();
        String node = edges.keySet().iterator().next();
        while (!path.contains(node)) {
            path.add(node);
            node = edges.getOrDefault(node, List.of()).stream()
                    .filter(edges::containsKey)
                    .findFirst()
                    .orElseThrow();
        }
        path.add(node);
        return path.subList(path.indexOf(node), path.size());
    }
}
