package dev.varve.e2e.harness;

import java.util.concurrent.Callable;

/** Turns checked exceptions into unchecked ones, so that tests need not declare them. */
public final class Unchecked {
    private Unchecked() {}

    /** Work without a result. */
    public interface Work {
        void run() throws Exception;
    }

    public static void run(Work work) {
        get(() -> {
            work.run();
            return work;
        });
    }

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
