package dev.varve.expression.regex;

import dev.varve.expression.kernel.EvaluationFailure;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads through a pattern or a replacement. It decodes Python's escapes for single characters, which are the same in
 * both.
 */
final class PatternCursor {
    private static final Pattern OCTAL = Pattern.compile("[0-7]{1,3}");
    private static final Pattern HEXADECIMAL =
            Pattern.compile("x\\p{XDigit}{2}|u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4}");

    private final String text;
    private int position;

    PatternCursor(String text) {
        this.text = text;
    }

    boolean atEnd() {
        return position == text.length();
    }

    boolean sees(char expected) {
        return !atEnd() && text.charAt(position) == expected;
    }

    boolean accept(char expected) {
        boolean seen = sees(expected);
        position += seen ? 1 : 0;
        return seen;
    }

    @Nullable
    Matcher take(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(position, text.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        position = matcher.end();
        return matcher;
    }

    /** The next character, which may be written as an escape. */
    int character() {
        if (!accept('\\')) {
            return next();
        }
        if (atEnd()) {
            throw new EvaluationFailure("A backslash can't come last. For the character, write r'\\\\'.");
        }
        Matcher code;
        if ((code = take(OCTAL)) != null) {
            return Integer.parseInt(code.group(), 8);
        }
        if ((code = take(HEXADECIMAL)) != null) {
            return Integer.parseInt(code.group().substring(1), 16);
        }
        int escaped = next();
        int control = "abfnrtv".indexOf(escaped);
        if (control >= 0) {
            return "\007\b\f\n\r\t\013".charAt(control);
        }
        if (escaped < 128 && Character.isLetterOrDigit(escaped)) {
            throw new EvaluationFailure("The escape \\" + (char) escaped + " has no meaning here.");
        }
        return escaped;
    }

    private int next() {
        int character = text.codePointAt(position);
        position += Character.charCount(character);
        return character;
    }
}
