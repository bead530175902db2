package dev.varve.protocol.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A key's versions in order of time. Values and times are text, as PostgreSQL prints them. The versions come last in
 * its JSON, and the amendments last in each version, so that a client can handle them one at a time.
 *
 * @param firstObservedAt null if staging has nothing that explains the key's rows
 * @param corrections those that are not undone, the earliest job first
 */
public record History(
        String entity,
        Map<String, String> key,
        @Nullable String firstObservedAt,
        int versionCount,
        List<CorrectedPeriod> corrections,
        List<Version> versions) {
    /**
     * One row of the entity's table.
     *
     * @param validFrom null where the entity keeps no history, as is {@code validTo}
     * @param filtered whether it is deleted because the key's row stopped passing an import's {@code where}
     * @param values by property name, and for each relationship by its column
     * @param changed the names of the values that differ from the version before
     * @param origin what started it; null where a parent's new version did. Where the entity keeps no history, the
     *     latest observation. It need not have stated any of the values.
     * @param current whether the entity's view of current rows has it
     * @param future whether it starts, or its key is first observed, after now
     * @param valueOrigins by property name, what gave the value; it lacks those that none has stated
     * @param parents by the relationship's column, the version that it refers to
     * @param amendments those whose time lies in this version, in order of time
     */
    public record Version(
            long surrogateKey,
            @Nullable String validFrom,
            @Nullable String validTo,
            boolean deleted,
            boolean filtered,
            Map<String, @Nullable String> values,
            List<String> changed,
            @Nullable Origin origin,
            boolean current,
            boolean future,
            Map<String, Origin> valueOrigins,
            Map<String, NamedVersion> parents,
            List<Amendment> amendments) {}

    /**
     * A change of a property's value in place, which the versions don't show: an SCD1 value was overwritten, or a
     * property got its first value after its version began.
     *
     * @param beforeOrigin what gave the value that was overwritten; null if the property had not been stated
     */
    public record Amendment(
            String property,
            @Nullable String before,
            @Nullable String after,
            Origin origin,
            @Nullable Origin beforeOrigin) {}

    /**
     * An observation's time and place. {@code line} is null if a full export deleted the key by not listing it, if the
     * row is the same as in the export before, or if it was adopted. {@code offset} is null for a truncate.
     *
     * @param inputs the topics, tables or entities that a {@link Kind#JOINED_ROW} or {@link Kind#INPUTS} is made of; empty
     *     for other kinds, and once the import is removed
     * @param formerKey the parts of the key from which a {@link Kind#KEY_CHANGE} has carried the value; else empty
     */
    public record Origin(
            Kind kind,
            String observedAt,
            @Nullable Long job,
            @JsonProperty("import") @Nullable String importName,
            @Nullable String file,
            @Nullable Long line,
            @Nullable String topic,
            @Nullable Integer partition,
            @Nullable Long offset,
            List<String> inputs,
            List<String> formerKey) {

        public enum Kind {
            FILE,
            EVENT,
            /** A value of a stream's joined row. Which event of which side stated it is not recorded. */
            JOINED_ROW,
            /** A value that an event left out while it changed the business key. */
            KEY_CHANGE,
            /** The versions of the entities that the import reads. */
            INPUTS,
            /** Its time is the start of the corrected period. */
            CORRECTION,
            /** The end of a corrected period, where the values that it hid come back. */
            CORRECTION_END
        }

        /** An origin that has no place in a file or topic. */
        public static Origin placeless(
                Kind kind,
                String observedAt,
                @Nullable Long job,
                @Nullable String importName,
                List<String> inputs,
                List<String> formerKey) {
            return new Origin(kind, observedAt, job, importName, null, null, null, null, null, inputs, formerKey);
        }

        /** What it is, in the words of the command and the console; null for a file or event, whose place says that. */
        public @Nullable String description() {
            String ofInputs = String.join(", ", inputs);
            return switch (kind) {
                case FILE, EVENT -> null;
                case JOINED_ROW -> inputs.isEmpty() ? "a joined row" : "a row joined from " + ofInputs;
                case KEY_CHANGE -> "carried over from the key " + String.join(", ", formerKey);
                case INPUTS ->
                    importName == null
                            ? "a removed import that read entities"
                            : "the import " + importName + ", from " + ofInputs;
                case CORRECTION -> "a correction";
                case CORRECTION_END -> "the end of a correction";
            };
        }
    }
}
