package dev.varve.expression;

import dev.varve.expression.check.BooleanInputs;
import dev.varve.expression.check.CheckedExpression;
import dev.varve.expression.check.TypeChecker;
import dev.varve.expression.function.Type;
import dev.varve.expression.grammar.CompileException;
import dev.varve.expression.grammar.Node;
import dev.varve.expression.grammar.Parser;
import dev.varve.expression.kernel.EvaluationFailure;
import dev.varve.expression.kernel.InputBatch;
import dev.varve.expression.kernel.PythonValues;
import dev.varve.expression.kernel.Timestamp;
import dev.varve.expression.text.Suggestions;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** A compiled expression over named text columns. It is immutable, and many threads may evaluate it at once. */
public final class Expression {
    /** Few enough rows that a step's results are still in the processor's cache when the next step reads them. */
    private static final int ROWS_AT_A_TIME = 512;

    private final String text;
    private final CheckedExpression checked;

    private Expression(String text, Set<String> booleans) {
        this.text = text;
        try {
            this.checked = TypeChecker.check(new BooleanInputs(booleans).rewrite(Parser.parse(text)));
        } catch (CompileException mistake) {
            throw new ExpressionException(text, mistake);
        }
    }

    /**
     * Compiles an expression that may use any backtick name.
     *
     * @throws ExpressionException if it has a mistake
     */
    public static Expression compile(String text) {
        return compileWithBooleans(text, Set.of());
    }

    /**
     * As {@link #compile(String)}, but the given names are boolean properties; {@link BooleanInputs} says how those
     * behave.
     */
    public static Expression compileWithBooleans(String text, Set<String> booleans) {
        return new Expression(text, booleans);
    }

    /**
     * Compiles an expression that may use only the given backtick names.
     *
     * @throws ExpressionException if it has a mistake
     */
    public static Expression compile(String text, Collection<String> knownNames) {
        Expression expression = compile(text);
        expression.requireInputsAmong(knownNames);
        return expression;
    }

    /** The distinct backtick names, in order of appearance. */
    public List<String> inputs() {
        return checked.inputs().stream().map(Node.Column::name).toList();
    }

    /**
     * Checks an expression whose result goes into a number property. Columns are text, so {@code `a` + `b`} gives 12
     * for 1 and 2, which would pass for a number although a sum was meant.
     *
     * @throws ExpressionException if the result comes from a {@code +} that joins text, or is a duration
     */
    public void requireNumber() {
        if (checked.type().isSpan()) {
            throw refusal(
                    text.length() - text.stripLeading().length(),
                    "This gives " + checked.type().phrase() + ", but the result goes into a number. Write (...).dt.days"
                            + " or (...).dt.total_seconds() around it.");
        }
        Node.Binary join = checked.join();
        if (join != null) {
            throw refusal(
                    join.position(),
                    "This + joins text (1 and 2 give 12), but the result goes into a number. For a sum, give each"
                            + " side .astype('int') or .astype('float'), as in "
                            + asNumber(join.left()) + " + " + asNumber(join.right())
                            + ". To keep the join, write (...).astype('float') around it.");
        }
    }

    public boolean givesTruth() {
        return checked.type() == Type.TRUTH;
    }

    /**
     * Checks an expression that is used as a rule.
     *
     * @throws ExpressionException if its result is not a truth value
     */
    public void requireTruth() {
        if (!givesTruth()) {
            throw refusal(
                    text.length() - text.stripLeading().length(),
                    "A check must give True or False, but this gives "
                            + checked.type().phrase()
                            + ". Compare it, as in `name` != '', or use a test such as .notna().");
        }
    }

    /**
     * Evaluates the first {@code rows} rows, without changing the columns. A row that fails gets an error in the
     * result.
     *
     * @throws ExpressionException if one of the inputs has no column
     */
    public ExpressionResult evaluate(Map<String, String[]> columns, int rows) {
        return evaluate(columns, rows, PythonValues::text);
    }

    /** As {@link #evaluate(Map, int)}, but each timestamp that is known to be in UTC is printed with that offset. */
    public ExpressionResult evaluateWithOffsets(Map<String, String[]> columns, int rows) {
        return evaluate(
                columns,
                rows,
                value -> PythonValues.text(value instanceof Timestamp time ? time.withKnownOffset() : value));
    }

    private ExpressionResult evaluate(Map<String, String[]> columns, int rows, Function<Object, String> print) {
        requireInputsAmong(columns.keySet());
        List<String[]> inputs = inputs().stream().map(columns::get).toList();
        String[] values = new String[rows];
        Map<Integer, String> errors = new TreeMap<>();
        for (int start = 0; start < rows; start += ROWS_AT_A_TIME) {
            Object[] cells =
                    checked.kernel().run(new InputBatch(inputs, start, Math.min(ROWS_AT_A_TIME, rows - start)));
            for (int row = 0; row < cells.length; row++) {
                if (cells[row] instanceof EvaluationFailure failure) {
                    errors.put(start + row, failure.sentence());
                } else if (cells[row] != null) {
                    values[start + row] = print.apply(cells[row]);
                }
            }
        }
        return new ExpressionResult(values, Collections.unmodifiableMap(errors));
    }

    @Override
    public String toString() {
        return text;
    }

    private void requireInputsAmong(Collection<String> names) {
        for (Node.Column input : checked.inputs()) {
            if (!names.contains(input.name())) {
                throw refusal(
                        input.position(),
                        "There is no property or column " + PythonValues.quoted(input.name()) + "."
                                + Suggestions.didYouMean(input.name(), names));
            }
        }
    }

    private ExpressionException refusal(int position, String sentence) {
        return new ExpressionException(text, new CompileException(position, sentence));
    }

    private static String asNumber(Node side) {
        if (side instanceof Node.Literal literal && literal.value() instanceof Number number) {
            return number.toString();
        }
        return (side instanceof Node.Column column ? "`" + column.name() + "`" : "(...)") + ".astype('float')";
    }
}
