package dev.varve.protocol.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.varve.model.Import;
import dev.varve.protocol.message.Upload;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The bodies of the API's requests. A field of the name {@code upload} holds the id of an {@link Upload}. */
public final class Requests {
    private Requests() {}

    /**
     * Model files, with the values of the variables that they mention.
     *
     * @param base the model version that the files were edited from. If it is given, they are refused where they would
     *     overwrite a later change.
     */
    public record Apply(
            List<File> files,
            Map<String, String> variables,
            boolean force,
            @Nullable Integer base) {
        public Apply {
            files = List.copyOf(required(files, "files"));
            variables = variables == null ? Map.of() : Map.copyOf(variables);
        }

        public record File(String name, String text) {
            public File {
                required(name, "name");
                required(text, "text");
            }
        }
    }

    /**
     * Asks for a first model of an upload or of a source's table or entity. An upload is read with the source's settings, if one
     * is named.
     */
    public record Init(
            @Nullable Long upload,
            @Nullable String source,
            @Nullable String table) {}

    /** The first rows of an upload, read with the settings of the source if given, or of a source's table, topic or entity. */
    public record Preview(
            @Nullable Long upload,
            @Nullable String source,
            @Nullable String from) {}

    /**
     * The settings of one load. Where a component is null, the import's own setting counts.
     *
     * @param at a time in ISO form, or {@code name} for the one in the file's name; by default, now
     */
    public record LoadOptions(
            @JsonProperty("import") @Nullable String importName,
            @Nullable String at,
            Import.@Nullable Mode mode,
            @Nullable Boolean clear,
            @Nullable Boolean distinct,
            boolean dryRun,
            boolean force) {
        public static final LoadOptions NONE = new LoadOptions(null, null, null, null, null, false, false);
    }

    /** {@code joined} holds an upload for each alias of the import's joins. */
    public record Load(long upload, Map<String, Long> joined, LoadOptions options) {
        public Load {
            joined = joined == null ? Map.of() : Map.copyOf(joined);
            options = Objects.requireNonNullElse(options, LoadOptions.NONE);
        }
    }

    /** Asks, before anything is uploaded, whether a file of that name would be taken. */
    public record Preflight(String file, List<String> aliases, LoadOptions options) {
        public Preflight {
            required(file, "file");
            aliases = aliases == null ? List.of() : List.copyOf(aliases);
            options = Objects.requireNonNullElse(options, LoadOptions.NONE);
        }
    }

    /** {@code validFrom}, {@code validTo} and {@code sk} name columns of the file. */
    public record Adopt(
            long upload,
            @JsonProperty("import") @Nullable String importName,
            String validFrom,
            String validTo,
            @Nullable String sk,
            boolean dryRun) {
        public Adopt {
            required(validFrom, "valid_from");
            required(validTo, "valid_to");
        }
    }

    /**
     * Corrects a period of one key's history.
     *
     * @param key a part for each key property, in the model's order
     * @param set the values by property name
     * @param unset the properties that become null
     * @param to by default, now
     */
    public record Correct(
            List<String> key,
            Map<String, @Nullable String> set,
            List<String> unset,
            String from,
            @Nullable String to,
            @Nullable String reason,
            boolean dryRun) {
        public Correct {
            key = List.copyOf(required(key, "key"));
            set = set == null ? Map.of() : set;
            unset = unset == null ? List.of() : List.copyOf(unset);
            required(from, "from");
        }
    }

    public record Undo(boolean dryRun) {}

    /** {@code key} has a part for each key property, in the model's order. */
    public record Forget(List<String> key, boolean dryRun) {
        public Forget {
            key = List.copyOf(required(key, "key"));
        }
    }

    public record Check(boolean repair) {}

    /**
     * Begins the check of a mirror or goes on with one, and waits up to {@code waitMs} for its result.
     *
     * @param id from the previous answer, to go on with the same check; null in the first request
     */
    public record CheckMirror(boolean repair, @Nullable UUID id, long waitMs) {}

    public record Retry(boolean dryRun) {}

    public record Reprocess(@Nullable String since, boolean respell, boolean clears, boolean dryRun) {}

    public record Resume(boolean skipLost) {}

    /**
     * Waits up to {@code waitMs} for the named entities, or for all if none is named.
     *
     * @param horizon from the previous answer, to go on with the same wait; null in the first request
     * @param timeoutMs what is left of the whole wait, which bounds how long an import worker may take to answer
     * @param mirrorsOnly whether to wait only until what the tables hold now has reached their readers and the mirrors
     */
    public record Wait(
            List<String> entities,
            @Nullable Horizon horizon,
            long waitMs,
            @Nullable Long timeoutMs,
            boolean mirrorsOnly) {
        public Wait {
            entities = entities == null ? List.of() : List.copyOf(entities);
        }
    }

    public record Evaluate(String expression, Map<String, List<@Nullable String>> columns) {
        public Evaluate {
            required(expression, "expression");
            columns = columns == null ? Map.of() : columns;
            columns.forEach((name, values) -> required(values, "columns." + name));
        }
    }

    /** Evaluates an expression on the first rows of an upload, read with the settings of the source, if given. */
    public record Sample(
            String expression,
            long upload,
            @Nullable String source,
            @Nullable Integer limit) {
        public Sample {
            required(expression, "expression");
        }
    }

    private static <T> T required(@Nullable T value, String field) {
        if (value == null) {
            throw new IllegalArgumentException("the field '" + field + "' is missing");
        }
        return value;
    }
}
