package dev.varve.modelservice.model;

import dev.varve.model.error.Refusal;

/** The entity, job or version that a request names does not exist. */
public final class Missing extends Refusal {
    private static final long serialVersionUID = 1L;

    public Missing(String message) {
        super(message);
    }
}
