package dev.varve.fold.timeline;

import dev.varve.fold.memory.WindowedList;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Fetches the values that were left in staging when a very large key's observations were read, a window at a time. */
final class WithheldValues {
    /** The memory that a decoded value takes besides its text. */
    private static final int VALUE_BYTES = 50;

    private final int width;
    private final Function<List<Observation>, List<byte[]>> staging;
    private final BiFunction<Observation, byte[], @Nullable String[]> decoder;

    WithheldValues(
            RowLayout layout,
            Function<List<Observation>, List<byte[]>> staging,
            BiFunction<Observation, byte[], @Nullable String[]> decoder) {
        this.width = layout.width();
        this.decoder = decoder;
        this.staging = staging;
    }

    List<Statement> fillIn(List<Statement> statements) {
        for (int i = 0; i < statements.size(); i++) {
            if (lacksValues(statements.get(i))) {
                return new WindowedList<>(statements, this::bytes, this::read);
            }
        }
        return statements;
    }

    /** The encoded values of those withheld observations, in their order. */
    Iterator<byte[]> fetch(List<Observation> observations) {
        return observations.isEmpty()
                ? Collections.emptyIterator()
                : staging.apply(observations).iterator();
    }

    private long bytes(Statement statement) {
        return lacksValues(statement)
                ? (long) VALUE_BYTES * width + observation(statement).withheldBytes()
                : 0;
    }

    private List<Statement> read(List<Statement> window) {
        Iterator<byte[]> values = fetch(window.stream()
                .filter(WithheldValues::lacksValues)
                .map(WithheldValues::observation)
                .toList());
        List<Statement> whole = new ArrayList<>(window.size());
        for (Statement one : window) {
            whole.add(
                    lacksValues(one)
                            ? new Statement(
                                    one.time(),
                                    one.importId(),
                                    decoder.apply(observation(one), values.next()),
                                    one.job(),
                                    one.observation())
                            : one);
        }
        return whole;
    }

    private static boolean lacksValues(Statement statement) {
        return statement.values() == Statement.NOT_HELD;
    }

    private static Observation observation(Statement statement) {
        return Objects.requireNonNull(statement.observation());
    }
}
