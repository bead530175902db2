package dev.varve.expression.grammar;

import dev.varve.expression.grammar.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts an expression into tokens. */
final class Lexer {
    private static final Pattern BLANK = Pattern.compile("(?U)[\\s\\uFEFF]++|#[^\\r\\n]*+");
    private static final Pattern QUOTE = Pattern.compile("[rR]?['\"]");
    private static final Pattern NUMBER =
            Pattern.compile("(?:\\d[\\d_]*+(?:\\.[\\d_]*+)?|\\.\\d++)(?:[eE][-+]?\\d++)?");
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*+");
    private static final Pattern SYMBOL = Pattern.compile("//|\\*\\*|&&|\\|\\||<>|[=!<>]=|[-+*/%&|~!<>=()\\[\\]{}.,:]");
    private static final Pattern CODE_ESCAPE =
            Pattern.compile("[0-7]{1,3}|x\\p{XDigit}{2}|u\\p{XDigit}{4}|U\\p{XDigit}{8}|N\\{[^}]++}");

    private final String source;
    private int position;

    private Lexer(String source) {
        this.source = source;
    }

    static List<Token> tokens(String source) {
        Lexer lexer = new Lexer(source);
        List<Token> tokens = new ArrayList<>();
        int end = 0;
        while (lexer.position < source.length()) {
            if (lexer.take(BLANK) == null) {
                tokens.add(lexer.token());
                end = lexer.position;
            }
        }
        tokens.add(new Token(Kind.END, end, ""));
        return tokens;
    }

    private Token token() {
        int start = position;
        if (source.charAt(start) == '`') {
            return column();
        }
        String text;
        if ((text = take(QUOTE)) != null) {
            return new Token(Kind.TEXT, start, literal(start, text.charAt(text.length() - 1), text.length() > 1));
        }
        if ((text = take(NUMBER)) != null) {
            return new Token(Kind.NUMBER, start, text);
        }
        if ((text = take(WORD)) != null) {
            return new Token(Kind.WORD, start, text);
        }
        if ((text = take(SYMBOL)) != null) {
            return new Token(Kind.SYMBOL, start, text);
        }
        int character = source.codePointAt(start);
        String remedy = "‘’“”„´".indexOf(character) < 0
                ? "Text goes in quotes, a name in backticks."
                : "Use straight quotes (' or \") for text and backticks (`) for a name.";
        throw new CompileException(
                start,
                "The character '%s' (U+%04X) has no meaning here. %s"
                        .formatted(Character.toString(character), character, remedy));
    }

    private Token column() {
        int start = position;
        int end = source.indexOf('`', start + 1);
        if (end < 0) {
            throw new CompileException(start, "This name has no closing backtick.");
        }
        if (end == start + 1) {
            throw new CompileException(start, "There is no name between these backticks.");
        }
        position = end + 1;
        return new Token(Kind.COLUMN, start, source.substring(start + 1, end));
    }

    private String literal(int start, char quote, boolean raw) {
        StringBuilder text = new StringBuilder();
        while (position < source.length() && source.charAt(position) != '\n') {
            char next = source.charAt(position++);
            if (next == quote) {
                return text.toString();
            }
            if (next != '\\' || position == source.length()) {
                text.append(next);
            } else if (raw) {
                text.append(next).append(source.charAt(position++));
            } else {
                text.append(escape());
            }
        }
        throw new CompileException(start, "This text has no closing " + quote + " on its line.");
    }

    private String escape() {
        int backslash = position - 1;
        String code = take(CODE_ESCAPE);
        if (code != null) {
            return Character.toString(codePoint(backslash, code));
        }
        char letter = source.charAt(position++);
        if ("xuUN".indexOf(letter) >= 0) {
            throw new CompileException(
                    backslash, "The escape \\" + letter + " is incomplete. For a backslash, write \\\\.");
        }
        int known = "\\'\"abfnrtv".indexOf(letter);
        if (known >= 0) {
            return String.valueOf("\\'\"\007\b\f\n\r\t\013".charAt(known));
        }
        // As in Python, an unknown escape keeps its backslash, so '\d' works in a pattern.
        return letter == '\n' ? "" : "\\" + letter;
    }

    private static int codePoint(int position, String code) {
        String unknown = "The escape \\" + code + " names no character.";
        int codePoint;
        try {
            codePoint = switch (code.charAt(0)) {
                case 'N' -> Character.codePointOf(code.substring(2, code.length() - 1));
                case 'x', 'u', 'U' -> Integer.parseInt(code.substring(1), 16);
                default -> Integer.parseInt(code, 8);
            };
        } catch (IllegalArgumentException e) {
            throw new CompileException(position, unknown);
        }
        if (!Character.isValidCodePoint(codePoint) || Character.getType(codePoint) == Character.SURROGATE) {
            throw new CompileException(position, unknown);
        }
        return codePoint;
    }

    private @Nullable String take(Pattern pattern) {
        Matcher matcher = pattern.matcher(source).region(position, source.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        position = matcher.end();
        return matcher.group();
    }
}
