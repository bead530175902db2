package dev.varve.cli;

import dev.varve.model.error.Refusal;

/** Varve gave no answer, which may pass. */
final class Unreachable extends Refusal {
    private static final long serialVersionUID = 1L;

    Unreachable(String message) {
        super(message);
    }
}
