package dev.varve.expression.grammar;

/** Something wrong in an expression's text, and the index of the character where it is. */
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
