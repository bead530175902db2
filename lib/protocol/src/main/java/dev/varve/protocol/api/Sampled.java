package dev.varve.protocol.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An expression's results on the first rows of a file. */
public record Sampled(List<Row> rows) {
    /** {@code inputs} holds the columns that the expression names. A row with an error has no value. */
    public record Row(
            long line,
            Map<String, @Nullable String> inputs,
            @Nullable String value,
            @Nullable String error) {}
}
