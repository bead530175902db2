package dev.varve.model.validation;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.expression.text.Suggestions;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import java.util.List;
import java.util.Set;

/** Checks the titles and names that users choose. */
final class NameChecks {
    private NameChecks() {}

    /** Reports a name that is empty, too long or has a control character, and returns whether the name is valid. */
    static boolean check(String what, String name, ModelLocation place) {
        int length = name.codePointCount(0, name.length());
        if (name.isBlank()) {
            place.refuse("the " + what + " is empty. Give it a letter or a digit at least.");
        } else if (length > DatabaseNames.LONGEST_TITLE) {
            place.refuse("the " + what + " " + quote(name) + " has " + length + " characters. Shorten it to at most "
                    + DatabaseNames.LONGEST_TITLE + ".");
        } else if (name.codePoints().anyMatch(Character::isISOControl)) {
            place.refuse("the " + what + " " + quote(name)
                    + " holds a line break or another control character. Remove that.");
        } else {
            return true;
        }
        return false;
    }

    static void checkUnique(String what, String name, Set<String> earlier, ModelLocation place) {
        if (check(what, name, place) && !earlier.add(name)) {
            place.refuse("the " + what + " " + quote(name) + " is used twice here. Rename one of them.");
        }
    }

    /** The message for a key, such as {@code via}, that names a property which the entity lacks. */
    static String noProperty(Entity entity, String key, String name) {
        List<String> names = entity.properties().stream().map(Property::name).toList();
        String suggestion = Suggestions.didYouMean(name, names);
        return key + " names " + quote(name) + ", which is no property of " + entity.slug() + "."
                + (suggestion.isEmpty() ? " Add it to the properties, or name one of them." : suggestion);
    }
}
