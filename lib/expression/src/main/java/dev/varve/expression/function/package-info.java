/**
 * The language's functions and operators. Start at {@link FunctionDefinition}. To add a function, add a definition to
 * the list in one of the {@code *Functions} classes; {@link FunctionCatalog} collects those lists, and a test holds the
 * manual's reference to them.
 */
package dev.varve.expression.function;
