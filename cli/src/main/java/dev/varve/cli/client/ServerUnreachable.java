package dev.varve.cli.client;

import dev.varve.model.error.Refusal;

/** Varve gave no answer. It may be restarting, so a later try may succeed. */
final class ServerUnreachable extends Refusal {
    private static final long serialVersionUID = 1L;

    public ServerUnreachable(String message) {
        super(message);
    }
}
