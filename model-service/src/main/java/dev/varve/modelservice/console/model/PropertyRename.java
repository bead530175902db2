package dev.varve.modelservice.console.model;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import dev.varve.model.Rule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives a property another name, wherever its entity mentions it. It keeps its history and its source column. */
record PropertyRename(String old, String name) {
    /** A text literal, a comment or a name: a backtick inside the first two starts no name. */
    private static final Pattern QUOTED =
            Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)*+'|#.*|`([^`]*)`");

    Entity in(Entity entity) {
        boolean read = entity.property(old).orElseThrow().expression() == null;
        return new Entity(
                entity.id(),
                entity.title(),
                entity.slug(),
                entity.description(),
                entity.scd(),
                entity.deletes(),
                entity.deltaDetection(),
                entity.foreignKeys(),
                old.equals(entity.effective()) ? name : entity.effective(),
                entity.properties().stream().map(this::inProperty).toList(),
                entity.relationships().stream()
                        .map(one -> new Relationship(one.to(), one.role(), inNames(one.via()), one.scd()))
                        .toList(),
                entity.rules().stream()
                        .map(rule -> new Rule(rule.name(), inExpression(rule.check()), rule.action()))
                        .toList(),
                entity.imports().stream()
                        .map(anImport -> inImport(anImport, read))
                        .toList(),
                Map.of());
    }

    private Property inProperty(Property property) {
        boolean renamed = property.name().equals(old);
        String expression = property.expression();
        // A draft can rename twice before it is saved.
        String was = renamed && property.id() != 0 && property.was() == null ? old : property.was();
        return new Property(
                property.id(),
                renamed ? name : property.name(),
                property.type(),
                property.key(),
                property.scd(),
                expression == null ? null : inExpression(expression),
                property.unknown(),
                was);
    }

    private Import inImport(Import anImport, boolean read) {
        Map<String, Mapping> mappings = new LinkedHashMap<>();
        anImport.mappings()
                .forEach((property, mapping) -> mappings.put(property.equals(old) ? name : property, mapping));
        if (read && !anImport.omit().contains(old)) {
            mappings.putIfAbsent(name, Mapping.Column.named(old));
        }
        return anImport.withMappings(mappings, inNames(anImport.omit()));
    }

    private List<String> inNames(List<String> names) {
        return names.stream().map(one -> one.equals(old) ? name : one).toList();
    }

    private String inExpression(String expression) {
        return inExpression(expression, one -> one.equals(old) ? name : one);
    }

    /** The expression with the function applied to each name in backticks. */
    static String inExpression(String expression, UnaryOperator<String> rename) {
        return QUOTED.matcher(expression).replaceAll(found -> {
            String inBackticks = found.group(1);
            return Matcher.quoteReplacement(
                    inBackticks == null ? found.group() : "`" + rename.apply(inBackticks) + "`");
        });
    }
}
