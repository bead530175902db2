package dev.varve.e2e.harness;

import java.io.IOException;

/** A Varve that the tests have started, and stop when they close it. */
interface Running extends AutoCloseable {
    Varve varve();

    @Override
    void close() throws IOException;
}
