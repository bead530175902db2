package dev.varve.protocol.message;

import dev.varve.model.Model;
import java.util.Objects;

/**
 * A model version, published twice. The load service migrates the tables to the proposed one and reports on the
 * job; only then does it become the current one, which the import workers follow.
 */
public record PublishedModel(Stage stage, long job, Model model) implements Message {

    public PublishedModel {
        Objects.requireNonNull(stage);
        Objects.requireNonNull(model);
    }

    public enum Stage {
        PROPOSED,
        CURRENT
    }

    @Override
    public Topic topic() {
        return Topic.MODELS;
    }

    @Override
    public String key() {
        return stage.name();
    }
}
