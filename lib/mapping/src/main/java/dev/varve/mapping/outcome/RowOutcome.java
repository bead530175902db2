package dev.varve.mapping.outcome;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of one mapped row.
 *
 * <table>
 *   <caption>The outcomes</caption>
 *   <tr><th>The row</th><th>Outcome</th><th>Staging gets</th></tr>
 *   <tr><td>breaks no rule</td><td>{@link Accepted}</td><td>an observation</td></tr>
 *   <tr><td>breaks only {@code warn} rules</td><td>{@link Accepted}</td><td>an observation and a rule error</td></tr>
 *   <tr><td>breaks a {@code reject} rule</td><td>{@link Rejected}</td><td>a reject and a rule error</td></tr>
 *   <tr><td>breaks a {@code fail} rule</td><td>{@link Fatal}</td><td>nothing, since the job stops</td></tr>
 *   <tr><td>fails the import's {@code where}</td><td>{@link Filtered}</td><td>a delete, if the import holds its key</td></tr>
 *   <tr><td>can't be read or mapped</td><td>{@link Bad}</td><td>a reject</td></tr>
 * </table>
 */
public sealed interface RowOutcome {
    /** The business key, or null if it could not be made. */
    @Nullable
    String key();

    /** The rules that the row breaks, if any. */
    @Nullable
    RuleError ruleError();

    /** Why the row is left out, or null if it is staged. */
    @Nullable
    String rejection();

    /** The source columns at fault, as the source or the import's mappings name them. */
    default List<String> badColumns() {
        RuleError error = ruleError();
        return error == null ? List.of() : error.inputs().columns();
    }

    /** The outcome of a row whose values were all mapped. The most severe of its broken rules decides. */
    static RowOutcome of(String key, @Nullable String[] values, @Nullable RuleError ruleError) {
        if (ruleError == null) {
            return new Accepted(key, values, null);
        }
        return switch (ruleError.action()) {
            case WARN -> new Accepted(key, values, ruleError);
            case REJECT -> new Rejected(key, ruleError);
            case FAIL -> new Fatal(key, ruleError);
        };
    }

    /**
     * Applies a defect that was found outside the mapping, such as a malformed line or a join with several partners. It
     * overrides what the mapping found, which may only follow from it. Without a defect the outcome stays as it is.
     */
    default RowOutcome withDefect(@Nullable String defect) {
        return defect == null ? this : new Bad(key(), defect);
    }

    /**
     * The row is staged.
     *
     * @param values by the slots of the entity's {@link dev.varve.fold.observation.RowLayout}
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
    record Accepted(
            String key, @Nullable String[] values, @Nullable RuleError ruleError) implements RowOutcome {
        @Override
        public @Nullable String rejection() {
            return null;
        }
    }

    /** The row doesn't pass the import's {@code where}. It is no reject: for this import it doesn't exist. */
    record Filtered(@Nullable String key) implements RowOutcome {
        @Override
        public @Nullable RuleError ruleError() {
            return null;
        }

        @Override
        public @Nullable String rejection() {
            return null;
        }
    }

    /** A rule leaves the row out. */
    record Rejected(String key, RuleError ruleError) implements RowOutcome {
        @Override
        public String rejection() {
            return ruleError.asRejection();
        }
    }

    /**
     * A rule stops the job: a file fails, and a stream pauses before the event. A caller that can no longer stop, since
     * the row was staged before, goes on as for a {@link Rejected} row.
     */
    record Fatal(String key, RuleError ruleError) implements RowOutcome {
        @Override
        public String rejection() {
            return ruleError.asRejection();
        }
    }

    /**
     * The row can't be read or mapped, so its rules don't count. In a file it fails the job, unless the import says
     * {@code bad_rows: reject}.
     */
    record Bad(@Nullable String key, String rejection, List<String> badColumns) implements RowOutcome {
        /** For a fault that is no single column's. */
        public Bad(@Nullable String key, String rejection) {
            this(key, rejection, List.of());
        }

        @Override
        public @Nullable RuleError ruleError() {
            return null;
        }
    }
}
