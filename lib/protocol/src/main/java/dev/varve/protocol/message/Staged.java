package dev.varve.protocol.message;

/** Tells the load service that staging holds the entity's batches up to this number. */
public record Staged(int entity, long batch) implements Message {
    @Override
    public Topic topic() {
        return Topic.STAGED;
    }

    @Override
    public String key() {
        return Integer.toString(entity);
    }
}
