package dev.varve.importworker.intake;

import dev.varve.importworker.sql.stream.Memory;
import dev.varve.importworker.sql.stream.Output;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is to be written in one transaction. It waits for no other service.
 *
 * @param failure the rule that keeps the import from going further than this step
 */
public record Step(Function<Memory, Output> write, @Nullable String failure) {}
