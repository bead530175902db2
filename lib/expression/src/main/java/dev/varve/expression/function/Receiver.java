package dev.varve.expression.function;

/** The types of value that a function can be applied to. */
public enum Receiver {
    TEXT("text"),
    TEXT_OR_LIST("text or a list"),
    /** Text is read as a number. */
    NUMBER("a number"),
    TIMESTAMP("a timestamp"),
    DURATION("a duration"),
    TIMESTAMP_OR_DURATION("a timestamp or a duration"),
    NUMBER_OR_DURATION("a number or a duration"),
    SINGLE("a single value"),
    ANY("any value");

    private final String phrase;

    Receiver(String phrase) {
        this.phrase = phrase;
    }

    public String phrase() {
        return phrase;
    }

    public boolean accepts(Type type) {
        return switch (this) {
            case TEXT -> type.mayBeText();
            case TEXT_OR_LIST -> type.mayBeText() || type == Type.LIST;
            case NUMBER -> type != Type.LIST && !type.isTime() && !type.isSpan();
            case TIMESTAMP -> type == Type.TIMESTAMP;
            case DURATION -> type == Type.DURATION;
            case TIMESTAMP_OR_DURATION -> type == Type.TIMESTAMP || type == Type.DURATION;
            case NUMBER_OR_DURATION -> NUMBER.accepts(type) || type == Type.DURATION;
            case SINGLE -> type != Type.LIST;
            case ANY -> true;
        };
    }
}
