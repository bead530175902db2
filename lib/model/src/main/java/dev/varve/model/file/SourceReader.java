package dev.varve.model.file;

import dev.varve.model.Keywords;
import dev.varve.model.Source;
import dev.varve.model.Source.Database.Engine;
import dev.varve.model.Source.Topics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one item of {@code sources}. */
final class SourceReader {
    private SourceReader() {}

    /**
     * Reads the source. The result is empty, and a problem is reported, unless the item names exactly one kind of
     * source.
     */
    static Optional<Source> read(YamlValue node, ProblemReport report) {
        YamlFields source = new YamlFields(
                node, "a source", report, "name", "postgres", "mysql", "mariadb", "kafka", "files", "entities");
        String name = source.requiredText("name");
        List<String> kinds = Stream.of("postgres", "mysql", "mariadb", "kafka", "files", "entities")
                .filter(source::written)
                .toList();
        if (kinds.size() != 1) {
            report.refuse(
                    node,
                    "a source needs exactly one of postgres, mysql, mariadb, kafka, files and entities, as in 'files: {}'.");
            return Optional.empty();
        }
        return Optional.of(
                switch (kinds.get(0)) {
                    case "kafka" -> topics(name, source);
                    case "files" -> files(name, source);
                    case "entities" -> entities(name, source);
                    default -> database(name, Engine.valueOf(kinds.get(0).toUpperCase(Locale.ROOT)), source);
                });
    }

    private static Source database(String name, Engine engine, YamlFields source) {
        YamlFields database = source.fields(
                Keywords.of(engine), "host", "port", "database", "user", "password_secret", "tls", "timezone");
        return new Source.Database(
                name,
                engine,
                database.requiredText("host"),
                database.number("port").orElse(engine.defaultPort()),
                database.requiredText("database"),
                database.requiredText("user"),
                database.text("password_secret"),
                ConnectionReader.tls(database),
                database.text("timezone"));
    }

    private static Source topics(String name, YamlFields source) {
        YamlFields kafka = source.fields("kafka", "format", "bootstrap", "schema_registry", "tls", "sasl", "timezone");
        return new Topics(
                name,
                kafka.choice("format", Topics.Format.class).orElse(Topics.Format.DEBEZIUM),
                ConnectionReader.bootstrap(kafka),
                kafka.get("schema_registry").map(node -> registry(node, kafka)).orElse(null),
                ConnectionReader.tls(kafka),
                ConnectionReader.sasl(kafka),
                kafka.text("timezone"));
    }

    private static Topics.Registry registry(YamlValue node, YamlFields kafka) {
        if (node.text != null) {
            return new Topics.Registry(node.text, null, null);
        }
        YamlFields registry = kafka.fields("schema_registry", "url", "user", "password_secret");
        return new Topics.Registry(
                registry.requiredText("url"), registry.text("user"), registry.text("password_secret"));
    }

    private static Source entities(String name, YamlFields source) {
        source.fields("entities"); // refuses any setting
        return new Source.Entities(name);
    }

    private static Source files(String name, YamlFields source) {
        YamlFields files = source.fields(
                "files", "delimiter", "decimal", "date_format", "encoding", "sheet", "null_values", "timezone");
        String delimiter = files.text("delimiter");
        return new Source.Files(
                name,
                "\\t".equals(delimiter) || "tab".equalsIgnoreCase(delimiter) ? "\t" : delimiter,
                files.text("decimal"),
                files.text("date_format"),
                files.text("encoding"),
                files.text("sheet"),
                files.literals("null_values").orElse(null),
                files.text("timezone"));
    }
}
