package dev.varve.e2e.harness;

import java.util.concurrent.Callable;

/** Turns checked exceptions into unchecked ones, so that tests need not declare them. */
public final class Unchecked {
    private Unchecked() {}

    public static <T> T get(Callable<T> work) {
        try {
            return work.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
