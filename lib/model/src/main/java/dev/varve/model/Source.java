package dev.varve.model;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where data comes from: a database, Kafka topics, files or the model's own entities. A component whose name ends in {@code Secret} holds the
 * name of a file in the secrets folder, never the secret itself.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(Source.Database.class),
    @JsonSubTypes.Type(Source.Topics.class),
    @JsonSubTypes.Type(Source.Files.class),
    @JsonSubTypes.Type(Source.Entities.class)
})
public sealed interface Source {
    String name();

    /** The zone of the source's times that have no offset, such as {@code Europe/Oslo}; null for UTC. */
    @Nullable
    String timezone();

    default ZoneId zone() {
        String timezone = timezone();
        return timezone == null ? ZoneOffset.UTC : ZoneId.of(timezone);
    }

    /** Whether rows come in files, a job at a time. Otherwise the import is a stream, which never ends. */
    default boolean hasFiles() {
        return match(database -> false, topics -> false, files -> true, entities -> false);
    }

    /** The key under which a model file describes this source, such as {@code postgres}, {@code kafka} or {@code files}. */
    default String keyword() {
        return match(
                database -> Keywords.of(database.engine()),
                topics -> "kafka",
                files -> "files",
                entities -> "entities");
    }

    /** Whether its topics are written by a Debezium connector that users run themselves. */
    default boolean hasDebeziumTopics() {
        return match(
                database -> false,
                topics -> topics.format() == Topics.Format.DEBEZIUM,
                files -> false,
                entities -> false);
    }

    /**
     * Calls the function for this kind of source. Use it wherever each kind needs an answer of its own: a new kind then
     * fails to compile until all those places handle it.
     */
    default <T> T match(
            Function<Database, T> ifDatabase,
            Function<Topics, T> ifTopics,
            Function<Files, T> ifFiles,
            Function<Entities, T> ifEntities) {
        if (this instanceof Database database) {
            return ifDatabase.apply(database);
        }
        if (this instanceof Topics topics) {
            return ifTopics.apply(topics);
        }
        return this instanceof Files files ? ifFiles.apply(files) : ifEntities.apply((Entities) this);
    }

    /** A database whose changes Varve captures itself. */
    record Database(
            String name,
            Engine engine,
            String host,
            int port,
            String database,
            String user,
            @Nullable String passwordSecret,
            @Nullable Tls tls,
            @Nullable String timezone)
            implements Source {
        public enum Engine {
            POSTGRES,
            MYSQL,
            MARIADB;

            public int defaultPort() {
                return this == POSTGRES ? 5432 : 3306;
            }
        }

        /**
         * Spells a table's name as saved imports do: {@code schema.table} on PostgreSQL, where the schema defaults to
         * {@code public}, and the bare table name on MySQL and MariaDB.
         */
        public String table(String typed) {
            if (engine == Engine.POSTGRES) {
                return typed.contains(".") ? typed : "public." + typed;
            }
            return typed.startsWith(database + ".") ? typed.substring(database.length() + 1) : typed;
        }
    }

    /** Kafka topics that other programs write. If {@code bootstrap} is null, they are on Varve's own cluster. */
    record Topics(
            String name,
            Format format,
            @Nullable String bootstrap,
            @Nullable Registry schemaRegistry,
            @Nullable Tls tls,
            @Nullable Sasl sasl,
            @Nullable String timezone)
            implements Source {
        public enum Format {
            DEBEZIUM,
            JSON
        }

        public record Registry(
                String url, @Nullable String user, @Nullable String passwordSecret) {}

        /** The mechanism is PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512. */
        public record Sasl(String mechanism, String user, String passwordSecret) {}
    }

    /**
     * Uploaded files. A setting that is null is detected from each file, or has a default.
     *
     * @param nullValues the texts that stand for null in a cell; null for the default ones
     */
    record Files(
            String name,
            @Nullable String delimiter,
            @Nullable String decimal,
            @Nullable String dateFormat,
            @Nullable String encoding,
            @Nullable String sheet,
            @Nullable List<String> nullValues,
            @Nullable String timezone)
            implements Source {
        public static final Files DEFAULT = withDefaults("");

        public static Files withDefaults(String name) {
            return new Files(name, null, null, null, null, null, null, null);
        }

        /** The words that are null in every type but text, where NA may be Namibia. */
        public List<String> nullsOutsideText() {
            return nullValues == null ? List.of("NA", "N/A", "NaN") : nullValues;
        }
    }

    /** The model's own entities. An import names them by their slugs, and its columns are their properties. */
    record Entities(String name) implements Source {
        /** Entities hold their times in UTC. */
        @Override
        public @Nullable String timezone() {
            return null;
        }
    }

    /**
     * A TLS connection that verifies the server. The secrets are PEM files. Without a CA, the JVM's trust store is
     * used.
     */
    record Tls(
            @Nullable String caSecret,
            @Nullable String certificateSecret,
            @Nullable String keySecret) {}
}
