package dev.varve.importworker.capture.state;

/** Ends a capture's session that no longer fits the model or the source. It is no failure: the next starts at once. */
public final class SessionOutdated extends RuntimeException {
    private static final long serialVersionUID = 1L;
}
