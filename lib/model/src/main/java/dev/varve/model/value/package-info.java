/**
 * Property values, business keys and times, in the text form in which they are staged and compared. Start at
 * {@link ValueType}, which gives each value one canonical text, and {@link ValueText}.
 */
package dev.varve.model.value;
