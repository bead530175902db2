package dev.varve.e2e.harness;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Runs a command or a query beside the test. */
public final class Background {
    private Background() {}

    /** Each call gets a thread of its own, because work that blocks would soon exhaust the common pool. */
    public static <T> CompletableFuture<T> supply(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }

    public static CompletableFuture<Void> run(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }
}
