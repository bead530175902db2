package dev.varve.modelservice.console.model;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What the canvas shows of a model. canvas.js lays it out. */
public record ModelCanvas(List<Node> nodes) {
    private static final int PROPERTIES_SHOWN = 5;

    /** {@code hidden} counts the properties that are not shown. */
    public record Node(Entity entity, List<Property> shown, int hidden, List<Edge> edges) {}

    /** A relationship to a parent or, with {@code reads}, an input. */
    public record Edge(String to, String label, boolean reads) {}

    static ModelCanvas of(Model model) {
        return new ModelCanvas(model.entities().stream()
                .sorted(Comparator.comparing(Entity::title, String.CASE_INSENSITIVE_ORDER))
                .map(entity -> node(model, entity))
                .toList());
    }

    public boolean hasReading() {
        return nodes.stream().flatMap(node -> node.edges().stream()).anyMatch(Edge::reads);
    }

    private static Node node(Model model, Entity entity) {
        List<Property> shown = entity.properties().stream()
                .sorted(Comparator.comparing(property -> !property.key()))
                .limit(PROPERTIES_SHOWN)
                .toList();
        return new Node(
                entity,
                shown,
                entity.properties().size() - shown.size(),
                Stream.concat(entity.relationships().stream().map(ModelCanvas::edge), inputs(model, entity))
                        .toList());
    }

    private static Edge edge(Relationship relationship) {
        String role = relationship.role();
        return new Edge(relationship.to(), role == null ? String.join(", ", relationship.via()) : role, false);
    }

    /** One edge for each input, however often it is read. */
    private static Stream<Edge> inputs(Model model, Entity reader) {
        SetMultimap<String, String> uses = LinkedHashMultimap.create();
        for (Import anImport : model.readingImports(reader)) {
            uses.put(anImport.from(), "from");
            anImport.joins().forEach(join -> uses.put(join.from(), join.full() ? "full join" : "join"));
        }
        return uses.keySet().stream().map(input -> new Edge(input, String.join(", ", uses.get(input)), true));
    }
}
