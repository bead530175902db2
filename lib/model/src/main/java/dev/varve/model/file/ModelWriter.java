package dev.varve.model.file;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Mirror;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import dev.varve.model.Rule;
import dev.varve.model.Scd;
import dev.varve.model.Settings;
import dev.varve.model.Source;
import dev.varve.model.value.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;

/**
 * Writes a model, or a part of one, as a model file, leaving out defaults. Applying that file to the model changes
 * nothing.
 */
public final class ModelWriter {
    private ModelWriter() {}

    public static String write(Model model) {
        return write(model, false);
    }

    /**
     * Also writes each property's {@code was}, so that applying the file to an earlier model renames its properties.
     */
    public static String writeWithRenames(Model model) {
        return write(model, true);
    }

    private static String write(Model model, boolean renames) {
        Settings settings = model.settings();
        YamlBuilder file = YamlBuilder.block()
                .unlessEmpty(
                        "settings",
                        YamlBuilder.block()
                                .choice("hash_algorithm", settings.hashAlgorithm(), Settings.DEFAULT.hashAlgorithm())
                                .flag("persist_validity", settings.persistValidity(), true)
                                .flag("result_views", settings.resultViews(), true))
                .list("sources", model.sources(), ModelWriter::source)
                .list("entities", model.entities(), entity -> entity(entity, renames, entity.scd()))
                .list("mirrors", model.mirrors(), MirrorWriter::mirror);
        // A blank line goes before each section and each further entity. No scalar spans lines.
        return file.isEmpty()
                ? "entities: []\n"
                : file.print().replaceAll("(?<!\nentities:|^entities:)\n(?=[a-z]|  - title:)", "\n\n");
    }

    /**
     * The file for {@link ThreeWayMerge}, in which equal text means equal values. So it spells out what has no fixed
     * default: a setting that is left out stays as it is, and a property's scd follows its entity's.
     */
    static Node comparable(Model model, boolean renames) {
        Settings settings = model.settings();
        return YamlBuilder.block()
                .unlessEmpty(
                        "settings",
                        YamlBuilder.block()
                                .choice("hash_algorithm", settings.hashAlgorithm(), null)
                                .flag("persist_validity", settings.persistValidity(), !settings.persistValidity())
                                .flag("result_views", settings.resultViews(), !settings.resultViews()))
                .list("sources", model.sources(), ModelWriter::source)
                .list("entities", model.entities(), entity -> entity(entity, renames, null))
                .list("mirrors", model.mirrors(), MirrorWriter::mirror)
                .node();
    }

    /** A source's kind and settings on one line. */
    public static String describe(Source source) {
        return connection(YamlBuilder.block(), source).print().strip();
    }

    /** A mirror's kind and settings on one line, without its name and entities. */
    public static String describe(Mirror mirror) {
        return MirrorWriter.target(YamlBuilder.block(), mirror.target()).print().strip();
    }

    /** The import's settings, without its name: one line for each key and for each mapping. */
    public static List<String> describe(Import anImport) {
        return importSettings(YamlBuilder.block(), anImport).lines();
    }

    private static YamlBuilder source(Source source) {
        return connection(YamlBuilder.block().text("name", source.name()), source);
    }

    private static YamlBuilder connection(YamlBuilder entries, Source source) {
        YamlBuilder settings = source.match(
                ModelWriter::settings, ModelWriter::settings, ModelWriter::settings, entities -> YamlBuilder.flow());
        return entries.put(
                source.keyword(), settings.text("timezone", source.timezone()).node());
    }

    private static YamlBuilder settings(Source.Database database) {
        return YamlBuilder.flow()
                .text("host", database.host())
                .number("port", database.port() == database.engine().defaultPort() ? null : database.port())
                .text("database", database.database())
                .text("user", database.user())
                .text("password_secret", database.passwordSecret())
                .put("tls", ConnectionWriter.tls(database.tls()));
    }

    private static YamlBuilder settings(Source.Topics topics) {
        return YamlBuilder.flow()
                .choice("format", topics.format(), null)
                .text("bootstrap", topics.bootstrap())
                .put("schema_registry", registry(topics.schemaRegistry()))
                .put("tls", ConnectionWriter.tls(topics.tls()))
                .put("sasl", ConnectionWriter.sasl(topics.sasl()));
    }

    private static YamlBuilder settings(Source.Files files) {
        return YamlBuilder.flow()
                .text("delimiter", files.delimiter())
                .text("decimal", files.decimal())
                .text("date_format", files.dateFormat())
                .text("encoding", files.encoding())
                .text("sheet", files.sheet())
                .literals("null_values", files.nullValues());
    }

    private static @Nullable Node registry(Source.Topics.@Nullable Registry registry) {
        if (registry == null) {
            return null;
        }
        return registry.user() == null
                ? YamlBuilder.scalar(registry.url())
                : YamlBuilder.flow()
                        .text("url", registry.url())
                        .text("user", registry.user())
                        .text("password_secret", registry.passwordSecret())
                        .node();
    }

    private static YamlBuilder entity(Entity entity, boolean renames, @Nullable Scd unwritten) {
        return YamlBuilder.block()
                .text("title", entity.title())
                .text("slug", entity.slug().equals(DatabaseNames.slug(entity.title())) ? null : entity.slug())
                .text("description", entity.description())
                .choice("scd", entity.scd(), Scd.SCD2)
                .choice("deletes", entity.deletes(), Entity.Deletes.MARK)
                .choice("delta_detection", entity.deltaDetection(), Entity.DeltaDetection.HASH)
                .choice("foreign_keys", entity.foreignKeys(), Entity.ForeignKeys.DISABLED)
                .text("effective", entity.effective())
                .list(
                        "properties",
                        entity.properties(),
                        property -> property(property, unwritten).text("was", renames ? property.was() : null))
                .list("relationships", entity.relationships(), relationship -> relationship(relationship, unwritten))
                .list("rules", entity.rules(), ModelWriter::rule)
                .list(
                        "imports",
                        entity.imports().stream()
                                .filter(anImport -> anImport.source() != null)
                                .toList(),
                        anImport -> importSettings(YamlBuilder.block().text("name", anImport.name()), anImport));
    }

    private static YamlBuilder property(Property property, @Nullable Scd byDefault) {
        return YamlBuilder.flow()
                .text("name", property.name())
                .choice("type", property.type(), ValueType.TEXT)
                .flag("key", property.key(), false)
                .choice("scd", property.key() ? null : property.scd(), byDefault)
                .text("expression", property.expression())
                .text("unknown", property.unknown());
    }

    private static YamlBuilder relationship(Relationship relationship, @Nullable Scd byDefault) {
        return YamlBuilder.flow()
                .text("to", relationship.to())
                .text("role", relationship.role())
                .names("via", relationship.via())
                .choice("scd", relationship.scd(), byDefault);
    }

    private static YamlBuilder rule(Rule rule) {
        return YamlBuilder.flow()
                .text("name", rule.name())
                .text("check", rule.check())
                .choice("action", rule.action(), Rule.Action.WARN);
    }

    private static YamlBuilder importSettings(YamlBuilder entries, Import anImport) {
        YamlBuilder mappings = YamlBuilder.block();
        anImport.mappings().forEach((name, mapping) -> mappings.put(name, mapping(mapping)));
        List<Import.SortKey> order = anImport.deduplicate();
        return entries.text("source", anImport.source())
                .text("from", anImport.from())
                .names("tables", anImport.tables())
                .choice("snapshots", anImport.snapshots(), Import.Snapshots.PARTIAL)
                .list("joins", anImport.joins(), ModelWriter::join)
                .text("where", anImport.where())
                .unlessEmpty("mappings", mappings)
                .names("omit", anImport.omit())
                .choice("mode", anImport.mode(), Import.Mode.MERGE)
                .flag("clear", anImport.clear(), false)
                .share("max_shrink", anImport.maxShrink())
                .flag("distinct", anImport.distinct(), false)
                .put("time", anImport.time() == null ? null : mapping(anImport.time()))
                .choice("bad_rows", anImport.badRows(), Import.BadRows.FAIL)
                .put(
                        "deduplicate",
                        order == null
                                ? null
                                : YamlBuilder.flow()
                                        .names(
                                                "order_by",
                                                order.stream()
                                                        .map(ModelWriter::sortKey)
                                                        .toList())
                                        .node());
    }

    private static YamlBuilder join(Import.Join join) {
        return YamlBuilder.flow()
                .text("from", join.from())
                .text("as", join.alias())
                .nameOrNames("left", join.left())
                .nameOrNames("right", join.right())
                .text("type", join.inner() ? "inner" : join.full() ? "full" : null);
    }

    private static Node mapping(Mapping mapping) {
        YamlBuilder entries = YamlBuilder.flow();
        if (mapping instanceof Mapping.Column column) {
            if (column.equals(Mapping.Column.named(column.names().get(0)))) {
                return YamlBuilder.scalar(column.names().get(0));
            }
            entries.nameOrNames("column", column.names())
                    .choice("unit", column.unit(), null)
                    .number("scale", column.scale());
        } else if (mapping instanceof Mapping.Computed computed) {
            entries.text("expression", computed.expression());
        }
        return entries.choice("aggregate", mapping.aggregate(), null).node();
    }

    private static String sortKey(Import.SortKey key) {
        if (key.descending()) {
            return key.column() + " desc";
        }
        return ImportReader.DIRECTION.matcher(key.column()).matches() ? key.column() + " asc" : key.column();
    }
}
