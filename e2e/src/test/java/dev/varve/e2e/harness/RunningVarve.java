package dev.varve.e2e.harness;

import java.io.IOException;

/** A Varve that the tests have started, and stop when they close it. */
interface RunningVarve extends AutoCloseable {
    VarveClient varve();

    @Override
    void close() throws IOException;
}
