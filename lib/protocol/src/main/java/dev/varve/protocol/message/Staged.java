package dev.varve.protocol.message;

/** Staging holds a new batch for the entity. */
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
