package dev.varve.modelservice.console.imports;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Fills in a join when its entity has been chosen: an alias, and the columns that the model suggests. */
final class JoinGuess {
    private JoinGuess() {}

    /** The editor's input of that side, with those guesses. What the user has made their own stays. */
    static ImportInput of(ImportEditor editor, int side) {
        Model model = editor.model();
        ImportInput join = editor.inputs().get(side);
        Entity joined = model.entity(join.from()).orElse(null);
        if (joined == null) {
            return join;
        }
        boolean wasGuessed = model.entity(join.alias()).isPresent() && !editor.reads(join.alias());
        ImportInput named = join.alias().isEmpty() || wasGuessed ? join.withAlias(unusedAlias(editor, side)) : join;
        return editor.inputs().subList(0, side).stream()
                .flatMap(earlier -> model.entity(earlier.from()).stream()
                        .flatMap(entity -> conditions(entity, joined))
                        .map(condition -> named.withCondition(
                                Lists.transform(condition.left(), earlier::qualified), condition.right())))
                .findFirst()
                .orElse(named);
    }

    private record Condition(List<String> left, List<String> right) {}

    /** The likeliest first: a relationship in either direction, then properties that are named like the joined key. */
    private static Stream<Condition> conditions(Entity earlier, Entity joined) {
        List<String> properties = names(earlier.properties());
        List<String> key = names(joined.keys());
        return Streams.concat(
                vias(earlier, joined).map(via -> new Condition(via, key)),
                vias(joined, earlier).map(via -> new Condition(names(earlier.keys()), via)),
                Stream.of(key.stream()
                                .flatMap(part -> DatabaseNames.matches(part, properties).stream()
                                        .limit(1))
                                .toList())
                        .filter(found -> found.size() == key.size())
                        .map(found -> new Condition(found, key)));
    }

    private static Stream<List<String>> vias(Entity child, Entity parent) {
        return child.relationships().stream()
                .filter(relationship -> relationship.to().equals(parent.slug()))
                .map(Relationship::via);
    }

    private static String unusedAlias(ImportEditor editor, int side) {
        List<String> taken = new ArrayList<>(Lists.transform(editor.inputs(), ImportInput::alias));
        taken.remove(side);
        String slug = editor.inputs().get(side).from();
        String alias = slug;
        for (int number = 2; taken.contains(alias); number++) {
            alias = slug + number;
        }
        return alias;
    }

    private static List<String> names(List<Property> properties) {
        return Lists.transform(properties, Property::name);
    }
}
