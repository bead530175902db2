/**
 * Checks that a model makes sense as a whole, once its files have been read. Start at {@link ModelValidator}. Each
 * {@code *Checks} class covers one part of the model and reports to a {@link ModelLocation}, so that one run finds all
 * problems.
 */
package dev.varve.model.validation;
