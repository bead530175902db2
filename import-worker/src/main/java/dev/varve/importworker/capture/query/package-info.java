/**
 * Answers the model service's queries about captured databases, for {@code varve apply}, {@code init}, {@code wait} and
 * the console. Each class answers one query.
 */
package dev.varve.importworker.capture.query;
