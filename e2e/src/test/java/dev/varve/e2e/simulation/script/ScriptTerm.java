package dev.varve.e2e.simulation.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a reading import computes from a joined row. Each kind is written twice: in Java, and as an expression. */
public sealed interface ScriptTerm {
    @Nullable
    Object value(Function<Input, @Nullable Object> row);

    /** The term as the model file has it. {@code names} gives an input's name there. */
    String expression(Function<Input, String> names);

    /**
     * A property of one of the inputs.
     *
     * @param side 0 for the entity in {@code from}, and n for that of the nth join
     * @param column {@link ScriptProperty#column}, or {@link ScriptEntity#KEY}
     */
    record Input(int side, String column) implements ScriptTerm {
        static Input keyOf(int side) {
            return new Input(side, ScriptEntity.KEY);
        }

        @Override
        public @Nullable Object value(Function<Input, @Nullable Object> row) {
            return row.apply(this);
        }

        @Override
        public String expression(Function<Input, String> names) {
            return "`" + names.apply(this) + "`";
        }

        @Override
        public String toString() {
            return side + "." + column;
        }
    }

    /** The first of two keys that is not null, as when two systems are merged. */
    record Either(ScriptTerm first, Input second) implements ScriptTerm {
        @Override
        public @Nullable Object value(Function<Input, @Nullable Object> row) {
            Object value = first.value(row);
            return value == null ? second.value(row) : value;
        }

        @Override
        public String expression(Function<Input, String> names) {
            return first.expression(names) + ".fillna(" + second.expression(names) + ")";
        }
    }

    /** One number for two keys, so that each partner of a row gives a key of its own. */
    record Pair(Input first, Input second) implements ScriptTerm {
        private static final long MISSING = 999;

        @Override
        public Object value(Function<Input, @Nullable Object> row) {
            return (Long) Objects.requireNonNullElse(first.value(row), MISSING) * 1000
                    + (Long) Objects.requireNonNullElse(second.value(row), MISSING);
        }

        @Override
        public String expression(Function<Input, String> names) {
            return "%1$s.fillna('%3$d').astype('int') * 1000 + %2$s.fillna('%3$d').astype('int')"
                    .formatted(first.expression(names), second.expression(names), MISSING);
        }
    }

    /** Half of a key, rounded down, so that two rows may give one key. */
    record Half(Input input) implements ScriptTerm {
        @Override
        public @Nullable Object value(Function<Input, @Nullable Object> row) {
            return input.value(row) instanceof Long key ? key / 2 : null;
        }

        @Override
        public String expression(Function<Input, String> names) {
            return input.expression(names) + ".astype('int') // 2";
        }
    }

    /** A condition that null passes. */
    record IsNot(Input input, long key) implements ScriptTerm {
        @Override
        public Object value(Function<Input, @Nullable Object> row) {
            return !Objects.equals(input.value(row), key);
        }

        @Override
        public String expression(Function<Input, String> names) {
            return input.expression(names) + " != '" + key + "'";
        }
    }

    /** A condition. On the key of a left join's partner, it asks whether there is one. */
    record IsNull(Input input, boolean wanted) implements ScriptTerm {
        @Override
        public Object value(Function<Input, @Nullable Object> row) {
            return (input.value(row) == null) == wanted;
        }

        @Override
        public String expression(Function<Input, String> names) {
            return input.expression(names) + (wanted ? ".isna()" : ".notna()");
        }
    }

    /** The inputs that the term reads. */
    default List<Input> inputs() {
        List<Input> read = new ArrayList<>();
        expression(input -> {
            read.add(input);
            return "";
        });
        return read;
    }
}
