package dev.varve.protocol.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression's result for each row. */
public record Evaluated(List<@Nullable String> values) {}
