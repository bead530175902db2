package dev.varve.expression.grammar;

/**
 * A mistake in an expression's text, with the index of the character at which it is. It stays within this module:
 * {@code Expression} turns it into an {@code ExpressionException}, which shows the place.
 */
public final class CompileException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int position;
    private final String sentence;

    public CompileException(int position, String sentence) {
        super(sentence);
        this.position = position;
        this.sentence = sentence;
    }

    public int position() {
        return position;
    }

    public String sentence() {
        return sentence;
    }
}
