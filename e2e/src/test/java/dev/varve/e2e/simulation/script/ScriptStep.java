package dev.varve.e2e.simulation.script;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that a user or a source does. Values go by column, and one that is not stated has no entry. */
public sealed interface ScriptStep {
    enum Mode {
        MERGE,
        INSERT,
        UPDATE
    }

    /** A file's row. Its day is the file's, but for {@link ScriptImport#DATED}. */
    record Line(long key, int day, Map<String, @Nullable Object> values) {
        @Override
        public String toString() {
            return key + "@" + day + values;
        }
    }

    /** A file's load, which its number names before it has a job. */
    record Load(int number, String entity, ScriptImport source, Mode mode, boolean clear, int day, List<Line> lines)
            implements ScriptStep {
        @Override
        public String toString() {
            return "load #%d %s %s %s%s day %d, %d rows: %s"
                    .formatted(
                            number,
                            entity,
                            source,
                            mode,
                            clear ? " clear" : "",
                            day,
                            lines.size(),
                            lines.stream()
                                    .filter(line -> line.key() <= DataGenerator.BUSY_KEYS)
                                    .toList());
        }
    }

    record Undo(Load load) implements ScriptStep {
        @Override
        public String toString() {
            return "undo #" + load.number();
        }
    }

    record DryRun(ScriptStep step) implements ScriptStep {
        @Override
        public String toString() {
            return "dry run of " + step;
        }
    }

    enum Operation {
        WRITE,
        DELETE,
        TRUNCATE
    }

    record Change(long position, int day, Operation operation, long key, Map<String, @Nullable Object> values) {
        @Override
        public String toString() {
            return "%d:%s %d@%d%s".formatted(position, operation, key, day, values);
        }
    }

    /** Changes in the order in which they reach the entity's topic. */
    record Feed(String entity, List<Change> changes) implements ScriptStep {
        @Override
        public String toString() {
            return "feed " + entity + " " + changes;
        }
    }

    /** Takes an import of files out of every entity. It can only be a script's last step. */
    record RemoveImport(ScriptImport source) implements ScriptStep {}

    record Apply(String change, ScriptModel model) implements ScriptStep {
        @Override
        public String toString() {
            return "apply: " + change;
        }
    }
}
