package dev.varve.protocol.message;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.varve.model.Import;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an {@link Order} asks for. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(Task.LoadFile.class),
    @JsonSubTypes.Type(Task.Adopt.class),
    @JsonSubTypes.Type(Task.Correct.class),
    @JsonSubTypes.Type(Task.Undo.class),
    @JsonSubTypes.Type(Task.Forget.class),
    @JsonSubTypes.Type(Task.Check.class),
    @JsonSubTypes.Type(Task.Retry.class),
    @JsonSubTypes.Type(Task.Reprocess.class),
    @JsonSubTypes.Type(Task.Respell.class),
    @JsonSubTypes.Type(Task.UpgradeClears.class),
    @JsonSubTypes.Type(Task.Resync.class),
    @JsonSubTypes.Type(Task.Pause.class),
    @JsonSubTypes.Type(Task.Resume.class)
})
public sealed interface Task {
    /**
     * Loads a file. The options are already resolved: the import's own, overridden by the command's.
     *
     * @param joined the files to join, by their aliases
     */
    record LoadFile(
            int importId,
            Upload file,
            Map<String, Upload> joined,
            Instant at,
            Import.Mode mode,
            boolean clear,
            boolean distinct,
            boolean force)
            implements Task {}

    /**
     * Takes over another tool's history table. {@code validFrom}, {@code validTo} and {@code surrogateKey} name its
     * columns.
     */
    record Adopt(
            int importId,
            Upload file,
            String validFrom,
            String validTo,
            @Nullable String surrogateKey) implements Task {}

    /** Gives some properties of a business key those values from one time until (exclusive) another. */
    record Correct(
            String key,
            Instant from,
            Instant to,
            List<Value> values,
            @Nullable String reason) implements Task {
        /** The canonical text for the property of that id. */
        public record Value(int property, @Nullable String text) {}
    }

    /** Takes back what the job {@code target} has loaded or corrected. */
    record Undo(long target) implements Task {}

    /** Erases a business key, which is written as {@link dev.varve.model.value.KeyText} joins it. */
    record Forget(String key, Instant at) implements Task {}

    /** Folds every key afresh. As a dry run it only names the differences. */
    record Check() implements Task {}

    /** Tries the rejected events again. */
    record Retry() implements Task {}

    /** Maps past events again, with the current model. */
    record Reprocess(@Nullable Instant since) implements Task {}

    /** Rewrites the keys that the first release captured in today's spelling. */
    record Respell() implements Task {}

    /**
     * Switches the {@code clear} files that the first release loaded to today's rule, which spares the keys that other
     * imports list.
     */
    record UpgradeClears() implements Task {}

    /** Reads the entity's captured tables again, and mends the keys that differ from them. */
    record Resync() implements Task {}

    /** Pauses the stream of that import, or without one all of the entity's streams. */
    record Pause(@Nullable Integer importId) implements Task {}

    /** Resumes the streams that {@link Pause} would pause. With {@code skipLost}, a stream whose offsets are gone goes on from what its topic holds now. */
    record Resume(@Nullable Integer importId, boolean skipLost) implements Task {}
}
