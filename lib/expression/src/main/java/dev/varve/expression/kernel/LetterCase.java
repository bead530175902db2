package dev.varve.expression.kernel;

import java.util.Locale;
import java.util.function.IntPredicate;

/** Unicode's full case mappings, as Python applies them. */
public final class LetterCase {
    private static final char SIGMA = 'Σ';
    private static final char IOTA_SUBSCRIPT = 0x345;

    private LetterCase() {}

    public static String upper(String text) {
        // The JDK copies its whole result for each character that expands, which is slow for a long text.
        if (text.length() <= 256) {
            return text.toUpperCase(Locale.ROOT);
        }
        int middle = text.offsetByCodePoints(text.length() / 2, 1);
        return upper(text.substring(0, middle)).concat(upper(text.substring(middle)));
    }

    public static String lower(String text) {
        if (text.indexOf(SIGMA) < 0 && text.indexOf('İ') < 0) {
            return text.toLowerCase(Locale.ROOT);
        }
        return recase(text, at -> false);
    }

    public static String title(String text) {
        return recase(text, at -> at == 0 || !isCased(text.codePointBefore(at)));
    }

    public static String capitalize(String text) {
        return recase(text, at -> at == 0);
    }

    private static String recase(String text, IntPredicate isCapital) {
        StringBuilder out = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            int c = text.codePointAt(at);
            if (isCapital.test(at)) {
                appendCapital(out, c);
            } else if (c == SIGMA) {
                out.append(endsWord(text, at) ? 'ς' : 'σ');
            } else if (c == 'İ') {
                out.append("İ".toLowerCase(Locale.ROOT));
            } else {
                out.appendCodePoint(Character.toLowerCase(c));
            }
        }
        return out.toString();
    }

    /**
     * Appends the title case of a character. The JDK only maps one character to one, so it would leave ß and ligatures
     * unchanged.
     */
    private static void appendCapital(StringBuilder out, int c) {
        int title = Character.toTitleCase(c);
        if (title != c || !Character.isLowerCase(c)) {
            out.appendCodePoint(title);
            return;
        }
        String upper = upper(Character.toString(c));
        if (Texts.length(upper) == 1) {
            out.appendCodePoint(c);
        } else {
            int first = Character.isUpperCase(upper.charAt(0)) ? 1 : 2;
            // A Greek iota subscript stays one under a capital.
            out.append(upper, 0, first).append(lower(upper.substring(first)).replace('ι', IOTA_SUBSCRIPT));
        }
    }

    /** Whether the sigma at that index takes its final form, by Unicode's Final_Sigma condition. */
    private static boolean endsWord(String text, int at) {
        int before = at;
        while (before > 0 && isIgnorable(text.codePointBefore(before))) {
            before = text.offsetByCodePoints(before, -1);
        }
        int after = at + 1;
        while (after < text.length() && isIgnorable(text.codePointAt(after))) {
            after = text.offsetByCodePoints(after, 1);
        }
        return before > 0
                && isCased(text.codePointBefore(before))
                && (after == text.length() || !isCased(text.codePointAt(after)));
    }

    private static boolean isCased(int c) {
        return Character.isLowerCase(c) || Character.isUpperCase(c) || Character.isTitleCase(c);
    }

    private static boolean isIgnorable(int c) {
        return switch (Character.getType(c)) {
            case Character.NON_SPACING_MARK,
                    Character.ENCLOSING_MARK,
                    Character.FORMAT,
                    Character.MODIFIER_LETTER,
                    Character.MODIFIER_SYMBOL -> true;
            default -> "'.:·‘’".indexOf(c) >= 0;
        };
    }
}
