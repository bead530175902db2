package dev.varve.core.message;

/** Something that only an import worker can find out, since it alone reads sources. Asking twice is harmless. */
public record Question(String id, int modelVersion, Query<?> query) implements Message {
    @Override
    public Topic topic() {
        return Topic.QUESTIONS;
    }

    @Override
    public String key() {
        return id;
    }
}
