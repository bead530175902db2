package dev.varve.expression.kernel;

import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A map with constant keys, for {@code isin}, {@code map} and {@code replace}. Keys are compared by value: 5 and 5.0
 * are one key, and the text {@code '5'} finds it too.
 */
public final class ConstantMap {
    private final Map<@Nullable Object, @Nullable Object> entries = new HashMap<>();
    private boolean hasNumbers;

    public void put(@Nullable Object key, @Nullable Object value) {
        hasNumbers |= key instanceof Number;
        entries.put(normal(key), value);
    }

    public @Nullable Object get(@Nullable Object value, @Nullable Object otherwise) {
        Object key = normal(value);
        if (hasNumbers && value instanceof String && !entries.containsKey(key)) {
            try {
                key = normal(Numbers.of(value));
            } catch (EvaluationFailure notANumber) {
                return otherwise;
            }
        }
        return entries.getOrDefault(key, otherwise);
    }

    private static @Nullable Object normal(@Nullable Object value) {
        if (value instanceof Number || value instanceof Boolean) {
            return Numbers.toDecimal(Numbers.of(value)).stripTrailingZeros();
        }
        if (value instanceof LocalDate date) {
            return date.toString();
        }
        return value instanceof Timestamp timestamp ? timestamp.utc() : value;
    }
}
