package dev.varve.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.plan.Plans;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The order of parents and children among a model's entities. */
class EntityGraphTest {
    private final Model model = Plans.model("""
            entities:
              - {title: sale, properties: [{name: id, key: true}, {name: by}], relationships: [{to: clerk, via: [by]}]}
              - {title: other, properties: [{name: id, key: true}]}
              - title: clerk
                properties: [{name: id, key: true}, {name: boss}, {name: at}]
                relationships: [{to: clerk, role: boss, via: [boss]}, {to: shop, via: [at]}]
              - {title: shop, properties: [{name: id, key: true}]}
            """);

    @Test
    void parentsComeFirstAndOthersKeepTheirOrder() {
        assertThat(model.graph().parentsFirst()).map(Entity::slug).containsExactly("shop", "clerk", "sale", "other");
    }

    @Test
    void readersComeAfterTheirInputsAndThoseAfterTheirParents() {
        Model layered = Plans.plan(model, """
                sources: [{name: core, entities: {}}]
                entities:
                  - title: top
                    properties: [{name: id, key: true}]
                    imports: [{name: main, source: core, from: other, joins: [{from: mart, as: m, left: id, right: id}]}]
                  - {title: mart, properties: [{name: id, key: true}], imports: [{name: main, source: core, from: clerk}]}
                """).next();
        EntityGraph graph = layered.graph();

        assertThat(graph.upstreamFirst())
                .map(Entity::slug)
                .containsExactly("shop", "clerk", "sale", "other", "mart", "top");
        assertThat(graph.withUpstream(List.of(layered.entity("mart").orElseThrow())))
                .map(Entity::slug)
                .containsExactly("shop", "clerk", "mart");
        assertThat(graph.allReadersOf(layered.entity("clerk").orElseThrow()))
                .map(Entity::slug)
                .containsExactly("mart", "top");
    }

    @Test
    void aHierarchyIsItsOwnChildButIsListedOnce() {
        Entity clerk = model.entity("clerk").orElseThrow();

        assertThat(model.graph().children(clerk)).map(Entity::slug).containsExactly("sale", "clerk");
        assertThat(model.graph().withDescendants(clerk)).map(Entity::slug).containsExactly("clerk", "sale");
        assertThat(model.graph().withAncestors(List.of(clerk)))
                .map(Entity::slug)
                .containsExactly("shop", "clerk");
    }
}
