/**
 * Turns a seed into a script: a model, and rounds of files, events, corrections and model changes. Start with {@link Script}.
 *
 * <p>The script has a model of its own ({@link ScriptModel}), so that the oracle needs none of the product's types.
 */
package dev.varve.e2e.simulation.script;
