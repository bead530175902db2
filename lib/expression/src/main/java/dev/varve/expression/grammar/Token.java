package dev.varve.expression.grammar;

/** A token of an expression. For a text literal or a column, {@code text} is the content, without quotes or escapes. */
record Token(Kind kind, int position, String text) {
    enum Kind {
        COLUMN,
        TEXT,
        NUMBER,
        WORD,
        SYMBOL,
        END
    }

    boolean is(String symbol) {
        return kind == Kind.SYMBOL && text.equals(symbol);
    }
}
