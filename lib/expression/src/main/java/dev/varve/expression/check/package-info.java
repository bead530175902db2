/** Checks a syntax tree's names, types and arguments, and compiles it to a kernel. Start at {@link TypeChecker}. */
package dev.varve.expression.check;
