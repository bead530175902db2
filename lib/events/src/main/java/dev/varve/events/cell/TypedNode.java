package dev.varve.events.cell;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;

/** A record's parsed key or value, or a part of one, together with its schema. */
public record TypedNode(JsonNode node, FieldSchema schema) {
    /** How deep objects and arrays may nest. */
    public static final int MOST_DEPTH = 100;

    public static final TypedNode NULL = new TypedNode(NullNode.getInstance(), FieldSchema.NONE);

    public boolean isNull() {
        return node.isNull() || node.isMissingNode();
    }

    public TypedNode field(String name) {
        return new TypedNode(node.path(name), schema.field(name));
    }
}
