package dev.varve.importworker.stream.intake;

import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.outcome.StagedOutput;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One step of an {@link Intake}, ready to be written in a transaction.
 *
 * @param write changes the import's state and returns what is to be staged. It waits for no other service.
 * @param failure names the broken rule that pauses the import after this step, if there is one
 */
public record StreamWrite(
        Function<StateStore, StagedOutput> write, @Nullable String failure) {
    public StreamWrite(Function<StateStore, StagedOutput> write) {
        this(write, null);
    }
}
