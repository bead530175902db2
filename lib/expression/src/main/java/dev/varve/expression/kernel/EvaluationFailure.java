package dev.varve.expression.kernel;

/** Why one row has no result. A step throws it, and it then travels in the row's cell in place of a value. */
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
