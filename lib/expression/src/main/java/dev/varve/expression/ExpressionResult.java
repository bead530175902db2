package dev.varve.expression;

import java.util.Map;

/**
 * The result of evaluating an expression for some rows.
 *
 * @param values the value of each row; null if the result is null or the row has an error
 * @param errors the message of each row that failed, by the row's index, in ascending order
 */
@SuppressWarnings("ArrayRecordComponent") // A column is handed on as it is, never copied or compared.
public record ExpressionResult(String[] values, Map<Integer, String> errors) {}
