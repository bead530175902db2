package dev.varve.modelservice.model;

import dev.varve.model.error.Refusal;

/** The entity, job or version that a request names does not exist. */
public final class NotFound extends Refusal {
    private static final long serialVersionUID = 1L;

    public NotFound(String message) {
        super(message);
    }
}
