/** Parses an expression's text into a tree of {@link Node}s, by Python's grammar. Start at {@link Parser}. */
package dev.varve.expression.grammar;
