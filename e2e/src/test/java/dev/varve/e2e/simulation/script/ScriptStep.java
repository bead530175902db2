package dev.varve.e2e.simulation.script;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a user or a source does. Values are kept in maps by source column: a null is an entry with a null
 * value, and a column that the source left out has no entry.
 */
public sealed interface ScriptStep {
    enum Mode {
        MERGE,
        INSERT,
        UPDATE
    }

    /** A file's row. It has the file's day, except in a file of {@link ScriptImport#DATED}. */
    record Line(long key, int day, Map<String, @Nullable Object> values) {
        @Override
        public String toString() {
            return key + "@" + day + values;
        }
    }

    /** A step that is a job of one entity. */
    sealed interface Job extends ScriptStep {
        String entity();
    }

    /** A job that can be undone. */
    sealed interface Undoable extends Job {
        /** Identifies it within the script, since job ids are given only when it runs. */
        int number();
    }

    /** The load of a file. */
    record Load(int number, String entity, ScriptImport anImport, Mode mode, boolean clear, int day, List<Line> lines)
            implements Undoable {
        @Override
        public String toString() {
            return "load #%d %s %s %s%s day %d, %d rows: %s"
                    .formatted(
                            number,
                            entity,
                            anImport,
                            mode,
                            clear ? " clear" : "",
                            day,
                            lines.size(),
                            lines.stream()
                                    .filter(line -> line.key() <= DataGenerator.BUSY_KEYS)
                                    .toList());
        }
    }

    /** Gives a key those values from the day {@code from} until the day {@code until}. */
    record Correct(int number, String entity, long key, int from, int until, Map<String, @Nullable Object> values)
            implements Undoable {
        @Override
        public String toString() {
            return "correct #%d %s %d from day %d until day %d: %s".formatted(number, entity, key, from, until, values);
        }
    }

    record Undo(Undoable target) implements Job {
        @Override
        public String entity() {
            return target.entity();
        }

        @Override
        public String toString() {
            return "undo #" + target.number();
        }
    }

    /** An erasure is dated by the real clock, so nothing that a script says of the key later brings it back. */
    record Forget(String entity, long key) implements Job {}

    /**
     * Asks for the entity's rows on that day, as Varve knew them after an earlier round. It is a round of its own.
     *
     * @param round counted from 0
     */
    record ReadAsKnown(String entity, int day, int round) implements ScriptStep {}

    record DryRun(Job step) implements ScriptStep {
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

    /** A change in the source table, at that {@code position} of the source's log. */
    record Change(long position, int day, Operation operation, long key, Map<String, @Nullable Object> values) {
        @Override
        public String toString() {
            return "%d:%s %d@%d%s".formatted(position, operation, key, day, values);
        }
    }

    /** Changes in the order in which they reach the entity's topic. */
    record Events(String entity, List<Change> changes) implements ScriptStep {
        @Override
        public String toString() {
            return "events of " + entity + " " + changes;
        }
    }

    /** Takes an import of files out of every entity. It can only be a script's last step. */
    record RemoveImport(ScriptImport anImport) implements ScriptStep {
        public Set<ScriptImport> remaining() {
            return EnumSet.complementOf(EnumSet.of(anImport));
        }
    }

    record Apply(String change, ScriptModel model) implements ScriptStep {
        @Override
        public String toString() {
            return "apply: " + change;
        }
    }
}
