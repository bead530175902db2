package dev.varve.expression.kernel;

import java.util.List;

/** A range of rows of an expression's input columns, which kernels compute together. */
public final class InputBatch {
    /** The length that a computed text may always reach, however short its row's inputs are. */
    public static final int BASE_LENGTH_LIMIT = 10_000;

    private static final int GROWTH_FACTOR = 10;

    private final List<String[]> inputs;
    private final int start;
    private final int rows;
    private final Object[] sharedColumn;

    public InputBatch(List<String[]> inputs, int start, int rows) {
        this(inputs, start, rows, new Object[0]);
    }

    private InputBatch(List<String[]> inputs, int start, int rows, Object[] sharedColumn) {
        this.sharedColumn = sharedColumn;
        this.inputs = inputs;
        this.start = start;
        this.rows = rows;
    }

    /** A copy of an input column's cells, which the caller may overwrite. */
    public Object[] input(int index) {
        Object[] cells = new Object[rows];
        System.arraycopy(inputs.get(index), start, cells, 0, rows);
        return cells;
    }

    /**
     * The same rows with one computed column attached, so that several kernels can read it without computing it again.
     */
    public InputBatch withSharedColumn(Object[] column) {
        return new InputBatch(inputs, start, rows, column);
    }

    /** A copy of the column that {@link #withSharedColumn} attached. */
    public Object[] sharedColumn() {
        return sharedColumn.clone();
    }

    int rows() {
        return rows;
    }

    /**
     * The greatest length of a text that is computed for this row. It grows with the row's inputs, so large values
     * pass, but an expression can't fill the memory from a small row.
     */
    long lengthLimit(int row) {
        long lengthLimit = BASE_LENGTH_LIMIT;
        for (String[] input : inputs) {
            String cell = input[start + row];
            lengthLimit += cell == null ? 0 : (long) GROWTH_FACTOR * cell.length();
        }
        return lengthLimit;
    }

    static EvaluationFailure tooLong(String text) {
        return new EvaluationFailure(PythonValues.quoted(text) + " grows past the limit of " + BASE_LENGTH_LIMIT
                + " characters plus " + GROWTH_FACTOR + " times the length of its row's inputs.");
    }
}
