package dev.varve.mapping;

import dev.varve.expression.Expression;
import dev.varve.expression.FilterExpression;
import dev.varve.mapping.row.SourceInput;
import dev.varve.model.ColumnUse;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Property;
import dev.varve.model.value.ValueType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where each of an entity's values comes from under one import: a graph of source columns and expressions. */
final class MappingGraph {
    /** Gives one column of values. Equal nodes give equal columns, so each is worked out once. */
    sealed interface Node {
        /** The source's columns that it is made of, directly or through other nodes. */
        default Stream<SourceInput> sourceInputs() {
            if (this instanceof Compute compute) {
                return compute.inputs().values().stream().flatMap(Node::sourceInputs);
            }
            return this instanceof Read read ? Stream.of(read.input()) : Stream.empty();
        }

        /** The names that its {@link #sourceInputs} may have in a row. */
        default List<String> columnNames() {
            return sourceInputs()
                    .flatMap(input -> input.underAnyName().names().stream())
                    .distinct()
                    .toList();
        }
    }

    /** A source column. */
    record Read(SourceInput input) implements Node {}

    /** A value that the import never states. */
    record Omitted() implements Node {}

    /** An expression over other nodes, by their names in it. {@code label} names the property or rule in an error. */
    record Compute(String label, String expression, Map<String, Node> inputs, ValueType type) implements Node {}

    private final Entity entity;
    private final Import anImport;
    private final Map<String, Node> properties = new HashMap<>();

    /** The names of the key properties, and of those that they are derived from. */
    private final Set<String> keyParts = new HashSet<>();

    MappingGraph(Entity entity, Import anImport) {
        this.entity = entity;
        this.anImport = anImport;
        entity.keys().forEach(this::addKeyPart);
    }

    static List<String> columnNames(List<Node> nodes) {
        return nodes.stream()
                .flatMap(node -> node.columnNames().stream())
                .distinct()
                .toList();
    }

    Set<String> keyParts() {
        return keyParts;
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
        Mapping mapping = anImport.mappings().get(Import.SOURCE_SYSTEM);
        return mapping == null
                ? new Omitted()
                : mapped(ColumnUse.SOURCE_SYSTEM, Import.SOURCE_SYSTEM, mapping, ValueType.TEXT);
    }

    /** The import's {@code where}; null if it has none. */
    @Nullable
    Node filter() {
        String where = anImport.where();
        if (where == null) {
            return null;
        }
        FilterExpression filter = FilterExpression.compile(where);
        Map<String, Node> inputs = new LinkedHashMap<>();
        for (String name : filter.inputs()) {
            ValueType type = filter.booleans().contains(name) ? ValueType.BOOLEAN : ValueType.TEXT;
            inputs.put(name, input(name, type, ColumnUse.whereId(name), false));
        }
        return new Compute("`where`", where, inputs, ValueType.BOOLEAN);
    }

    /** An expression over the entity's properties, as a derived property or a rule has. */
    Node derived(String label, String expression, ValueType type) {
        return compute(label, expression, type, this::property);
    }

    private Node resolve(Property property) {
        Mapping mapping = anImport.mappingOf(property);
        if (anImport.omit().contains(property.name())) {
            return new Omitted();
        }
        return mapping == null
                ? derived(property.name(), Objects.requireNonNull(property.expression()), property.type())
                : mapped(property.id(), property.name(), mapping, property.type());
    }

    private Node mapped(int property, String label, Mapping mapping, ValueType type) {
        boolean ofKey = keyParts.contains(label);
        if (mapping instanceof Mapping.Computed computed) {
            return compute(
                    label,
                    computed.expression(),
                    type,
                    name -> input(name, ValueType.TEXT, ColumnUse.inputId(property, name), ofKey));
        }
        return new Read(new SourceInput(
                (Mapping.Column) mapping, type, anImport.formerNames(ColumnUse.propertyId(property)), ofKey));
    }

    /** A source column as an expression reads it. {@code use} is its {@link ColumnUse#id()}. */
    private Node input(String column, ValueType type, String use, boolean ofKey) {
        return new Read(new SourceInput(Mapping.Column.named(column), type, anImport.formerNames(use), ofKey));
    }

    private void addKeyPart(Property property) {
        String expression = property.expression();
        if (keyParts.add(property.name()) && expression != null && anImport.mappingOf(property) == null) {
            Expression.compile(expression)
                    .inputs()
                    .forEach(name -> addKeyPart(entity.property(name).orElseThrow()));
        }
    }

    /** An expression that needs an omitted property is omitted too. */
    private static Node compute(String label, String expression, ValueType type, Function<String, Node> input) {
        Map<String, Node> inputs = new LinkedHashMap<>();
        Expression.compile(expression).inputs().forEach(name -> inputs.put(name, input.apply(name)));
        return inputs.containsValue(new Omitted()) ? new Omitted() : new Compute(label, expression, inputs, type);
    }
}
