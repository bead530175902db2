package dev.varve.expression.regex;

import dev.varve.expression.kernel.EvaluationFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What takes the place of a match, in Python's syntax: {@code \1}, {@code \g<1>} and {@code \g<name>} are groups. */
public record Replacement(List<Part> parts) {
    private static final Pattern GROUP = Pattern.compile("\\\\(?:(?![0-7]{3})([1-9]\\d?)|g<(\\d{1,9})>|g<([^>]*)>)");
    /** Unlike in a pattern, a backslash before punctuation stays. */
    private static final Pattern LITERAL = Pattern.compile("[^\\\\]+|\\\\[^\\\\a-zA-Z0-9]");

    /** A group's number, or -1 and a text. */
    public record Part(int group, String text) {}

    /** Throws a {@link EvaluationFailure} that says what is wrong with the replacement. */
    public static Replacement parse(String source, Regex regex) {
        PatternCursor cursor = new PatternCursor(source);
        List<Part> parts = new ArrayList<>();
        while (!cursor.atEnd()) {
            Matcher found;
            if ((found = cursor.take(LITERAL)) != null) {
                parts.add(new Part(-1, found.group()));
            } else if ((found = cursor.take(GROUP)) != null) {
                parts.add(new Part(group(found, regex), ""));
            } else {
                parts.add(new Part(-1, Character.toString(cursor.character())));
            }
        }
        return new Replacement(List.copyOf(parts));
    }

    private static int group(Matcher reference, Regex regex) {
        String number = reference.group(1) != null ? reference.group(1) : reference.group(2);
        int group = number != null ? Integer.parseInt(number) : regex.group(reference.group(3));
        if (group < 0 || group > regex.groups()) {
            throw new EvaluationFailure(
                    "The regular expression has no group for " + reference.group() + " in the replacement.");
        }
        return group;
    }
}
