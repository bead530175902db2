package dev.varve.importworker.stream.registry;

import org.apache.kafka.common.errors.RetriableException;

/** The schema registry gave no answer about a schema. The record is not at fault, and should be tried again. */
public final class RegistryUnavailable extends RetriableException {
    private static final long serialVersionUID = 1L;

    RegistryUnavailable(String message) {
        super(message);
    }
}
