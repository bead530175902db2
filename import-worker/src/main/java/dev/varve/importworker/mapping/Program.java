package dev.varve.importworker.mapping;

import dev.varve.core.model.Entity;
import dev.varve.core.model.Import;
import dev.varve.core.model.Mapping;
import dev.varve.core.model.Property;
import dev.varve.core.value.ValueType;
import dev.varve.expression.Expression;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Where each of an entity's values comes from under one import: a graph of source columns and expressions. */
final class Program {
    sealed interface Node {}

    record Read(Mapping.Column column, ValueType type) implements Node {}

    record Omitted() implements Node {}

    /** {@code label} names the property or rule in an error. */
    record Compute(String label, String expression, Map<String, Node> inputs, ValueType type) implements Node {}

    private final Entity entity;
    private final Import feed;
    private final Map<String, Node> properties = new HashMap<>();

    Program(Entity entity, Import feed) {
        this.entity = entity;
        this.feed = feed;
    }

    Node property(String name) {
        Node node = properties.get(name);
        if (node == null) {
            node = resolve(entity.property(name).orElseThrow());
            properties.put(name, node);
        }
        return node;
    }

    Node sourceSystem() {
        Mapping mapping = feed.mappings().get(Import.SOURCE_SYSTEM);
        return mapping == null ? new Omitted() : mapped(Import.SOURCE_SYSTEM, mapping, ValueType.TEXT);
    }

    /** An expression over properties. */
    Node derived(String label, String expression, ValueType type) {
        return compute(label, expression, type, this::property);
    }

    private Node resolve(Property property) {
        Mapping mapping = feed.mappings().get(property.name());
        if (feed.omit().contains(property.name())) {
            return new Omitted();
        }
        if (mapping == null && property.expression() != null) {
            return derived(property.name(), property.expression(), property.type());
        }
        return mapped(
                property.name(), mapping == null ? Mapping.Column.named(property.name()) : mapping, property.type());
    }

    private static Node mapped(String label, Mapping mapping, ValueType type) {
        if (mapping instanceof Mapping.Computed computed) {
            return compute(
                    label, computed.expression(), type, name -> new Read(Mapping.Column.named(name), ValueType.TEXT));
        }
        return new Read((Mapping.Column) mapping, type);
    }

    /** An expression that needs an omitted property is omitted too. */
    private static Node compute(String label, String expression, ValueType type, Function<String, Node> input) {
        Map<String, Node> inputs = new LinkedHashMap<>();
        Expression.compile(expression).inputs().forEach(name -> inputs.put(name, input.apply(name)));
        return inputs.containsValue(new Omitted()) ? new Omitted() : new Compute(label, expression, inputs, type);
    }
}
