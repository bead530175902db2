package dev.varve.expression.grammar;

/** A piece of an expression. The text of a literal or a column is its content, without quotes or escapes. */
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
