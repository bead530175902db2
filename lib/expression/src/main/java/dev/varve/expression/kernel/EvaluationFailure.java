package dev.varve.expression.kernel;

/**
 * Why one row has no result. A step throws it; the kernel catches it and puts it in the row's cell in place of a value,
 * so the other rows go on. Code that prepares a pattern or a format throws it too, and it then becomes a compile error.
 */
public final class EvaluationFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public EvaluationFailure(String sentence) {
        // Without a stack trace, a column full of bad values costs little more than a good one.
        super(sentence, null, false, false);
    }

    public String sentence() {
        return String.valueOf(getMessage());
    }
}
