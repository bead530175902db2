package dev.varve.model.file;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.model.Import;
import dev.varve.model.Mapping;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one item of an entity's {@code imports}. */
final class ImportReader {
    static final Pattern DIRECTION = Pattern.compile("(?is)(.*\\S) +(asc|desc)");

    private enum JoinType {
        LEFT,
        INNER,
        FULL
    }

    private ImportReader() {}

    static Import read(YamlValue node, PropertyNames names, ProblemReport report) {
        YamlFields anImport = new YamlFields(
                node,
                "an import",
                report,
                "name",
                "source",
                "from",
                "joins",
                "where",
                "mappings",
                "omit",
                "mode",
                "clear",
                "distinct",
                "time",
                "bad_rows",
                "deduplicate",
                "max_shrink",
                "tables",
                "snapshots");
        return new Import(
                0,
                0,
                anImport.requiredText("name"),
                anImport.requiredText("source"),
                anImport.requiredText("from"),
                anImport.list("joins").stream().map(item -> join(item, report)).toList(),
                anImport.text("where"),
                anImport.get("mappings")
                        .map(all -> mappings(all, names, report))
                        .orElse(Map.of()),
                names.inOrder(anImport.names("omit")),
                anImport.choice("mode", Import.Mode.class).orElse(Import.Mode.MERGE),
                anImport.flag("clear", false),
                anImport.flag("distinct", false),
                anImport.get("time").map(time -> time(time, report)).orElse(null),
                anImport.choice("bad_rows", Import.BadRows.class).orElse(Import.BadRows.FAIL),
                deduplicate(anImport),
                anImport.share("max_shrink").orElse(null),
                anImport.names("tables"),
                anImport.choice("snapshots", Import.Snapshots.class).orElse(Import.Snapshots.PARTIAL),
                Map.of());
    }

    private static Import.Join join(YamlValue node, ProblemReport report) {
        YamlFields join = new YamlFields(node, "a join", report, "from", "as", "left", "right", "type");
        JoinType type = join.choice("type", JoinType.class).orElse(JoinType.LEFT);
        return new Import.Join(
                join.requiredText("from"),
                join.requiredText("as"),
                join.requiredNames("left"),
                join.requiredNames("right"),
                type == JoinType.INNER,
                type == JoinType.FULL);
    }

    private static Map<String, Mapping> mappings(YamlValue node, PropertyNames names, ProblemReport report) {
        if (node.entries == null) {
            report.refuse(node, "mappings must be lines of 'property: column', but this is " + node.shape() + ".");
            return Map.of();
        }
        Map<String, Mapping> mappings = new LinkedHashMap<>();
        node.entries.forEach((typed, value) -> {
            String name = typed.equalsIgnoreCase(Import.SOURCE_SYSTEM) ? Import.SOURCE_SYSTEM : names.exact(typed);
            if (mappings.putIfAbsent(name, mapping(value, report)) != null) {
                report.refuse(value, quote(name) + " is mapped twice. Keep one of the mappings.");
            }
        });
        return Collections.unmodifiableMap(mappings);
    }

    private static Mapping mapping(YamlValue node, ProblemReport report) {
        if (node.text != null) {
            return plainColumn(node.text, node, report);
        }
        YamlFields mapping = new YamlFields(
                node, "a property's mapping", report, "column", "expression", "unit", "scale", "aggregate");
        Mapping.Aggregate aggregate =
                mapping.choice("aggregate", Mapping.Aggregate.class).orElse(null);
        if (mapping.get("expression").isEmpty()) {
            return new Mapping.Column(
                    columns(mapping.requiredNames("column"), mapping.at("column"), report),
                    mapping.choice("unit", Mapping.Unit.class).orElse(null),
                    mapping.number("scale").orElse(null),
                    aggregate);
        }
        for (String key : List.of("column", "unit", "scale")) {
            mapping.get(key)
                    .ifPresent(
                            value -> report.refuse(
                                    value,
                                    key
                                            + " does not go with expression, which reads its own columns as text. Remove one of the two."));
        }
        return new Mapping.Computed(mapping.requiredText("expression"), aggregate);
    }

    private static Mapping.Column time(YamlValue node, ProblemReport report) {
        if (node.text != null) {
            return plainColumn(node.text, node, report);
        }
        YamlFields time = new YamlFields(node, "time", report, "column", "unit");
        return new Mapping.Column(
                columns(time.requiredNames("column"), time.at("column"), report),
                time.choice("unit", Mapping.Unit.class).orElse(null),
                null,
                null);
    }

    private static Mapping.Column plainColumn(String name, YamlValue at, ProblemReport report) {
        return new Mapping.Column(columns(List.of(name), at, report), null, null, null);
    }

    private static List<String> columns(List<String> names, YamlValue at, ProblemReport report) {
        if (names.isEmpty() || names.contains("")) {
            report.refuse(at, "the column's name is empty. Name a column of the source.");
        } else if (names.stream().anyMatch(Mapping.Column::hasBackticks)) {
            report.refuse(
                    at,
                    "this names a column, but has the backticks of an expression. Remove them, or write {expression: '...'} in a mapping.");
        }
        return names;
    }

    private static @Nullable List<Import.SortKey> deduplicate(YamlFields anImport) {
        if (anImport.get("deduplicate").isEmpty()) {
            return null;
        }
        YamlFields deduplicate = anImport.fields("deduplicate", "order_by");
        List<Import.SortKey> order = deduplicate.names("order_by").stream()
                .map(ImportReader::sortKey)
                .toList();
        if (order.stream()
                .anyMatch(key -> key.column().isEmpty() || key.column().matches("(?is).* (asc|desc),.*"))) {
            anImport.report()
                    .refuse(
                            deduplicate.at("order_by"),
                            "order_by must be a list with one column in each item, as in [revision desc, id].");
        }
        return order;
    }

    private static Import.SortKey sortKey(String text) {
        Matcher direction = DIRECTION.matcher(text);
        return direction.matches()
                ? new Import.SortKey(direction.group(1), direction.group(2).equalsIgnoreCase("desc"))
                : new Import.SortKey(text, false);
    }
}
