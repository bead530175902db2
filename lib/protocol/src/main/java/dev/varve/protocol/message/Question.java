package dev.varve.protocol.message;

import java.util.Objects;

/** Something that only an import worker can find out, since it alone reads sources. Asking twice is harmless. */
public record Question(String id, int modelVersion, Query<?> query) implements Message {

    public Question {
        Objects.requireNonNull(id);
        Objects.requireNonNull(query);
    }

    @Override
    public Topic topic() {
        return Topic.QUESTIONS;
    }

    @Override
    public String key() {
        return id;
    }
}
