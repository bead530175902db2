package dev.varve.expression;

import dev.varve.expression.grammar.CompileException;
import dev.varve.expression.kernel.Texts;

/**
 * A mistake in an expression, as users see it. The message has a sentence, the expression's line, and a caret under the
 * place.
 */
public final class ExpressionException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int CHARACTERS_AROUND_CARET = 70;

    ExpressionException(String text, CompileException mistake) {
        super(printable(mistake.sentence()) + "\n" + pointAt(text, mistake.position()));
    }

    private static String pointAt(String text, int position) {
        int lineStart = text.lastIndexOf('\n', position - 1) + 1;
        int lineEnd = text.indexOf('\n', position);
        String before = text.substring(lineStart, position);
        String after = text.substring(position, lineEnd < 0 ? text.length() : lineEnd);
        if (Texts.length(before) > CHARACTERS_AROUND_CARET) {
            before = "..." + before.substring(before.offsetByCodePoints(before.length(), -CHARACTERS_AROUND_CARET));
        }
        if (Texts.length(after) > CHARACTERS_AROUND_CARET) {
            after = after.substring(0, after.offsetByCodePoints(0, CHARACTERS_AROUND_CARET)) + "...";
        }
        return printable(before + after) + "\n" + " ".repeat(Texts.length(before)) + "^";
    }

    /** Blanks control characters, which would shift the caret or be obeyed by the user's terminal. */
    private static String printable(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }
}
