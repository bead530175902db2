package dev.varve.modelservice.model;

import dev.varve.core.Refusal;

/** Another change of the model is under way. The same request can be sent again. */
public final class Busy extends Refusal {
    private static final long serialVersionUID = 1L;

    Busy(long job) {
        super("waiting for job " + job + ", which is changing the model");
    }
}
