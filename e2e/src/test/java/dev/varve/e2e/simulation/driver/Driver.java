package dev.varve.e2e.simulation.driver;

import dev.varve.e2e.simulation.oracle.ActualRow;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptStep;
import dev.varve.model.findings.KeyChanges;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The product as a simulation sees it: something that takes steps and has tables. One instance serves one script. */
public interface Driver extends AutoCloseable {
    /**
     * How a step ended.
     *
     * @param job the id of its job; 0 for events and model changes
     * @param counts what that job says it did to its own entity
     * @param forced whether a model change needed {@code --force}
     * @param refusal why Varve refused the job, if it did
     */
    record Result(
            long job,
            Counts counts,
            boolean forced,
            @Nullable String refusal) {
        private static final Counts NOTHING = new Counts(0, 0, 0, 0, 0, 0);

        public static Result ofJob(long job, Counts counts) {
            return new Result(job, counts, false, null);
        }

        public static Result withoutJob(boolean forced) {
            return new Result(0, NOTHING, forced, null);
        }

        public static Result refused(String why) {
            return new Result(0, NOTHING, false, why);
        }
    }

    /** How many transactions have changed a table so far. Repairs count as loads. */
    record Changes(int loads, int migrations) {}

    /** The first three count rows, and the others business keys. */
    record Counts(long inserted, long updated, long removed, long keysAdded, long keysChanged, long keysDeleted) {
        public Counts(long inserted, long updated, long removed, KeyChanges keys) {
            this(inserted, updated, removed, keys.added(), keys.changed(), keys.deleted());
        }
    }

    /**
     * Takes the steps at the same time or in any order, and returns when all that they brought is loaded, in the readers too.
     *
     * @param model the model before the round
     * @return a result for each step, in the order of the round
     */
    List<Result> take(List<ScriptStep> round, ScriptModel model);

    /** By entity and business key, each key's rows in order of time. */
    Map<String, Map<Long, List<ActualRow>>> tables(ScriptModel model);

    /** By entity. */
    Map<String, Changes> changes(ScriptModel model);

    /** By entity, the keys that have rejects, with null for rows that give no key. Entities without any are left out. */
    Map<String, Set<@Nullable Long>> rejectedKeys(ScriptModel model);

    /** Varve's clock, between two rounds. */
    Instant now();

    /** The answer of {@code varve rows --at --known-at}, with the values by the names of their properties. */
    List<Map<String, @Nullable String>> rowsAsKnown(String slug, LocalDateTime at, Instant knownAt);

    /** Whether a file's new keys get their surrogate keys in the file's order, as they do unless one is too large. */
    default boolean numbersKeysInFileOrder() {
        return true;
    }

    /** Whether a forgotten key also goes from what its readers knew earlier. */
    default boolean erasesInReaders() {
        return true;
    }

    /** Ends the script. It fails if folding every key again, as {@code varve check} does, would change a row. */
    void finish(ScriptModel model);

    @Override
    default void close() {}
}
