package dev.varve.expression.grammar;

import dev.varve.expression.grammar.Token.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Turns an expression's text into a tree, with Python's precedence. */
public final class Parser {
    private static final int MOST_CHARACTERS = 10_000;
    private static final int DEEPEST_NESTING = 50;
    private static final int LONGEST_CHAIN = 300;

    private static final Set<String> COMPARISONS = Set.of("==", "!=", "<", "<=", ">", ">=");
    /** From the loosest binding to the tightest. */
    private static final List<Set<String>> OPERATORS =
            List.of(COMPARISONS, Set.of("|"), Set.of("&"), Set.of("+", "-"), Set.of("*", "/", "//", "%"));

    private final List<Token> tokens;
    /**
     * The height of each node. Later stages recurse over the tree, so its height is limited. A limit on nesting is not
     * enough: {@code a + b + c + ...} has no parentheses, but each operator adds a level.
     */
    private final IdentityHashMap<Node, Integer> heights = new IdentityHashMap<>();

    private int index;
    private int nesting;

    private Parser(List<Token> tokens) {
        this.tokens = tokens;
    }

    /**
     * Parses an expression.
     *
     * @throws CompileException at the first mistake
     */
    public static Node parse(String text) {
        if (text.codePointCount(0, text.length()) > MOST_CHARACTERS) {
            throw new CompileException(
                    text.offsetByCodePoints(0, MOST_CHARACTERS),
                    "The expression is longer than the limit of " + MOST_CHARACTERS + " characters.");
        }
        Parser parser = new Parser(Lexer.tokens(text));
        if (parser.peek().kind() == Kind.END) {
            throw new CompileException(0, "The expression is empty.");
        }
        Node tree = parser.expression();
        if (parser.peek().kind() != Kind.END) {
            throw parser.expected("an operator, such as +, or the end");
        }
        return tree;
    }

    private Node expression() {
        return binary(0);
    }

    private Node binary(int level) {
        if (level == OPERATORS.size()) {
            return unary();
        }
        Node left = binary(level + 1);
        boolean chained = false;
        while (peek().kind() == Kind.SYMBOL && OPERATORS.get(level).contains(peek().text())) {
            Token operator = next();
            if (chained && COMPARISONS.contains(operator.text())) {
                throw new CompileException(
                        operator.position(),
                        "Comparisons can't be chained, and & and | bind more tightly than they do."
                                + " Put each in parentheses: (`a` > 1) & (`a` < 5).");
            }
            left = checkHeight(left, new Node.Binary(operator.position(), operator.text(), left, binary(level + 1)));
            chained = true;
        }
        return left;
    }

    private Node unary() {
        Token first = peek();
        if (nesting++ > DEEPEST_NESTING) {
            throw new CompileException(
                    first.position(), "The expression is nested deeper than the limit of " + DEEPEST_NESTING + ".");
        }
        Node node;
        if (accept("-") || accept("+") || accept("~")) {
            Node operand = unary();
            node = checkHeight(operand, new Node.Unary(first.position(), first.text(), operand));
        } else {
            node = chain();
        }
        nesting--;
        return node;
    }

    private Node chain() {
        Node node = atom();
        while (true) {
            int position = peek().position();
            if (accept(".")) {
                if (peek().kind() != Kind.WORD) {
                    throw expected("a method's name");
                }
                Token name = next();
                node = checkHeight(node, new Node.Attribute(name.position(), node, name.text()));
            } else if (accept("(")) {
                node = checkHeight(node, new Node.Call(node.position(), node, items(")", this::argument)));
            } else if (accept("[")) {
                node = checkHeight(node, new Node.Subscript(position, node, subscript()));
            } else {
                return node;
            }
        }
    }

    private Node atom() {
        int position = peek().position();
        if (accept("(")) {
            return parenthesised(position);
        }
        if (accept("[")) {
            return new Node.Sequence(position, items("]", this::expression));
        }
        if (accept("{")) {
            List<Node> keys = new ArrayList<>();
            List<Node> values = items("}", () -> {
                keys.add(expression());
                expect(":");
                return expression();
            });
            return new Node.Dictionary(position, keys, values);
        }
        return switch (peek().kind()) {
            case COLUMN -> new Node.Column(position, next().text());
            case TEXT -> new Node.Literal(position, next().text());
            case NUMBER -> number(next());
            case WORD -> word();
            case SYMBOL, END -> throw expected("a value");
        };
    }

    private Node parenthesised(int position) {
        if (accept(")")) {
            return new Node.Sequence(position, List.of());
        }
        Node first = expression();
        if (!accept(",")) {
            expect(")");
            return first;
        }
        List<Node> items = items(")", this::expression);
        items.add(0, first);
        return new Node.Sequence(position, items);
    }

    private Node word() {
        if (peek().text().equals("not")) {
            throw expected("a value");
        }
        Token word = next();
        return switch (word.text()) {
            case "True" -> new Node.Literal(word.position(), true);
            case "False" -> new Node.Literal(word.position(), false);
            case "None" -> new Node.Literal(word.position(), null);
            default -> new Node.Word(word.position(), word.text());
        };
    }

    private static Node number(Token token) {
        String digits = token.text().replace("_", "");
        if (digits.matches("0+[1-9]\\d*")) {
            throw new CompileException(token.position(), "A number can't start with 0. For text, put it in quotes.");
        }
        try {
            return new Node.Literal(
                    token.position(), digits.matches("\\d+") ? new BigInteger(digits) : new BigDecimal(digits));
        } catch (NumberFormatException e) {
            throw new CompileException(token.position(), "This number's exponent is past the limit.");
        }
    }

    private Node.Argument argument() {
        Token first = peek();
        if (first.kind() == Kind.WORD && tokens.get(index + 1).is("=")) {
            index += 2;
            return new Node.Argument(first.position(), first.text(), expression());
        }
        return new Node.Argument(first.position(), null, expression());
    }

    private List<Node> subscript() {
        if (peek().is("]")) {
            throw expected("an index");
        }
        List<Node> parts = new ArrayList<>();
        do {
            boolean leftOut = peek().is(":") || peek().is("]");
            parts.add(leftOut ? new Node.Literal(peek().position(), null) : expression());
        } while (parts.size() < 3 && accept(":"));
        expect("]");
        return parts;
    }

    private <T> List<T> items(String closing, Supplier<T> item) {
        List<T> items = new ArrayList<>();
        while (!accept(closing)) {
            items.add(item.get());
            if (!accept(",") && !peek().is(closing)) {
                throw expected("',' or '" + closing + "'");
            }
        }
        return items;
    }

    /** Returns the parent, after recording its height and checking that against the limit. */
    private Node checkHeight(Node child, Node parent) {
        int height = Math.max(heights.getOrDefault(child, 0), tallestOperand(parent)) + 1;
        if (height > LONGEST_CHAIN) {
            throw new CompileException(
                    parent.position(), "The expression chains more than the limit of " + LONGEST_CHAIN + " steps.");
        }
        heights.put(parent, height);
        return parent;
    }

    private int tallestOperand(Node parent) {
        if (parent instanceof Node.Call call) {
            return tallest(call.arguments().stream().map(Node.Argument::value));
        }
        if (parent instanceof Node.Subscript subscript) {
            return tallest(subscript.parts().stream());
        }
        return parent instanceof Node.Binary binary ? tallest(Stream.of(binary.right())) : 0;
    }

    private int tallest(Stream<Node> nodes) {
        return nodes.mapToInt(node -> heights.getOrDefault(node, 0)).max().orElse(0);
    }

    private Token peek() {
        return tokens.get(index);
    }

    private Token next() {
        return tokens.get(index++);
    }

    private boolean accept(String symbol) {
        boolean present = peek().is(symbol);
        if (present) {
            index++;
        }
        return present;
    }

    private void expect(String symbol) {
        if (!accept(symbol)) {
            throw expected("'" + symbol + "'");
        }
    }

    private CompileException expected(String what) {
        Token found = peek();
        String sentence = switch (found.kind()) {
            case END -> "The expression ends where it needs " + what + ".";
            case WORD, SYMBOL -> "Expected " + what + ", not '" + found.text() + "'." + remedy(found.text());
            case COLUMN, TEXT, NUMBER -> "Expected " + what + " before this value.";
        };
        return new CompileException(found.position(), sentence);
    }

    /** Advice on what to write instead of an operator from Python, SQL or Java; empty if there is none. */
    private static String remedy(String found) {
        return switch (found.toLowerCase(Locale.ROOT)) {
            case "and", "&&" -> " Write (...) & (...).";
            case "or", "||" -> " Write (...) | (...), or + to join text.";
            case "not", "!" -> " Write ~(...).";
            case "=" -> " To compare, write ==.";
            case "**" -> " There is no power operator.";
            case "<>" -> " Write !=.";
            case "in" -> " Write .isin([...]) or .str.contains(...).";
            case "is" -> " Write .isna() or .notna().";
            case "if" -> " Write value.where(condition, other).";
            default -> "";
        };
    }
}
