package dev.varve.modelservice.console.model;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import java.util.Comparator;
import java.util.List;

/** What the canvas shows of a model. canvas.js lays it out. */
public record ModelCanvas(List<Node> nodes) {
    private static final int PROPERTIES_SHOWN = 5;

    /** {@code hidden} counts the properties that are not shown. */
    public record Node(Entity entity, List<Property> shown, int hidden, List<Edge> edges) {}

    public record Edge(String to, String label) {}

    static ModelCanvas of(Model model) {
        return new ModelCanvas(model.entities().stream()
                .sorted(Comparator.comparing(Entity::title, String.CASE_INSENSITIVE_ORDER))
                .map(ModelCanvas::node)
                .toList());
    }

    private static Node node(Entity entity) {
        List<Property> shown = entity.properties().stream()
                .sorted(Comparator.comparing(property -> !property.key()))
                .limit(PROPERTIES_SHOWN)
                .toList();
        return new Node(
                entity,
                shown,
                entity.properties().size() - shown.size(),
                entity.relationships().stream().map(ModelCanvas::edge).toList());
    }

    private static Edge edge(Relationship relationship) {
        String role = relationship.role();
        return new Edge(relationship.to(), role == null ? String.join(", ", relationship.via()) : role);
    }
}
