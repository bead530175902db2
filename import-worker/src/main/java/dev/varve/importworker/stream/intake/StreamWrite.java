package dev.varve.importworker.stream.intake;

import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.outcome.StagedOutput;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is to be written in one transaction. It waits for no other service.
 *
 * @param failure the rule that keeps the import from going further than this step
 */
public record StreamWrite(
        Function<StateStore, StagedOutput> write, @Nullable String failure) {}
