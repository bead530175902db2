package dev.varve.expression.kernel;

import java.util.List;

/** A run of rows of an expression's input columns. */
public final class InputBatch {
    /** The length that a text may reach whatever its row holds. */
    public static final int ROOM = 10_000;

    private static final int GROWTH_FACTOR = 10;

    private final List<String[]> inputs;
    private final int start;
    private final int rows;
    private final Object[] held;

    public InputBatch(List<String[]> inputs, int start, int rows) {
        this(inputs, start, rows, new Object[0]);
    }

    private InputBatch(List<String[]> inputs, int start, int rows, Object[] held) {
        this.held = held;
        this.inputs = inputs;
        this.start = start;
        this.rows = rows;
    }

    public Object[] input(int index) {
        Object[] cells = new Object[rows];
        System.arraycopy(inputs.get(index), start, cells, 0, rows);
        return cells;
    }

    /** The same rows with a computed column, for a kernel that reads it more than once. */
    public InputBatch holding(Object[] column) {
        return new InputBatch(inputs, start, rows, column);
    }

    public Object[] held() {
        return held.clone();
    }

    int rows() {
        return rows;
    }

    /** How long a text of this row may get. Tied to the inputs, it bounds memory yet lets large values through. */
    long room(int row) {
        long room = ROOM;
        for (String[] input : inputs) {
            String cell = input[start + row];
            room += cell == null ? 0 : (long) GROWTH_FACTOR * cell.length();
        }
        return room;
    }

    static EvaluationFailure outgrown(String text) {
        return new EvaluationFailure(PythonValues.quoted(text) + " grows past the limit of " + ROOM
                + " characters plus " + GROWTH_FACTOR + " times the length of its row's inputs.");
    }
}
