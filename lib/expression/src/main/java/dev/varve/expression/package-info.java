/**
 * The expression language of mappings, derived properties and rules: a subset of pandas over columns of text. Start at
 * {@link Expression}, through which other modules compile and evaluate.
 *
 * <p>An expression's text is parsed into a tree ({@code grammar}). The tree is checked ({@code check}) against the
 * definitions of the functions ({@code function}), which gives a kernel that computes many rows at a time
 * ({@code kernel}).
 */
package dev.varve.expression;
