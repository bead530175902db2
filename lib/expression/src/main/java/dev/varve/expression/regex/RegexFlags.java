package dev.varve.expression.regex;

/** The flags of Python's {@code re}, with the values that they have there. */
public record RegexFlags(int bits) {
    public static final int IGNORECASE = 2;
    public static final int MULTILINE = 8;
    public static final int DOTALL = 16;
    public static final int VERBOSE = 64;
    public static final int ASCII = 256;

    boolean has(int flag) {
        return (bits & flag) != 0;
    }

    /** With the letters of an inline group, such as {@code is} or {@code i-s}, applied. */
    RegexFlags with(String letters) {
        int changed = bits;
        boolean on = true;
        for (int i = 0; i < letters.length(); i++) {
            char letter = letters.charAt(i);
            on &= letter != '-';
            int flag = switch (letter) {
                case 'i' -> IGNORECASE;
                case 'm' -> MULTILINE;
                case 's' -> DOTALL;
                case 'x' -> VERBOSE;
                case 'a' -> ASCII;
                default -> 0;
            };
            changed = on ? changed | flag : changed & ~flag;
        }
        return new RegexFlags(changed);
    }
}
