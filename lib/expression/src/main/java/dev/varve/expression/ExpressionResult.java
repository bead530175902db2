package dev.varve.expression;

import java.util.Map;

/**
 * What an expression gave for a batch.
 *
 * @param values a cell for each row; null where the result is null or the row has an error
 * @param errors a sentence for each row that has no result, by its index, in ascending order
 */
@SuppressWarnings("ArrayRecordComponent") // A column is handed on as it is, never copied or compared.
public record ExpressionResult(String[] values, Map<Integer, String> errors) {}
