package dev.varve.model.validation;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.expression.text.Suggestions;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import java.util.List;
import java.util.Set;

/** Checks of the titles and names that users choose. */
final class NameChecks {
    static final int LONGEST = DatabaseNames.LONGEST_TITLE;

    private NameChecks() {}

    /** Whether the label is fit for use; if not, the place is refused. */
    static boolean check(String what, String label, ModelLocation place) {
        int length = label.codePointCount(0, label.length());
        if (label.isBlank()) {
            place.refuse("the " + what + " is empty. Give it a letter or a digit at least.");
        } else if (length > LONGEST) {
            place.refuse("the " + what + " " + quote(label) + " has " + length + " characters. Shorten it to at most "
                    + LONGEST + ".");
        } else if (label.codePoints().anyMatch(Character::isISOControl)) {
            place.refuse("the " + what + " " + quote(label)
                    + " holds a line break or another control character. Remove that.");
        } else {
            return true;
        }
        return false;
    }

    static void checkUnique(String what, String label, Set<String> earlier, ModelLocation place) {
        if (check(what, label, place) && !earlier.add(label)) {
            place.refuse("the " + what + " " + quote(label) + " is used twice here. Rename one of them.");
        }
    }

    static String noProperty(Entity entity, String key, String name) {
        List<String> names = entity.properties().stream().map(Property::name).toList();
        String suggestion = Suggestions.didYouMean(name, names);
        return key + " names " + quote(name) + ", which is no property of " + entity.slug() + "."
                + (suggestion.isEmpty() ? " Add it to the properties, or name one of them." : suggestion);
    }
}
