/**
 * The {@code varve} command, apart from {@code up}, {@code demo} and {@code completion}, which are in the module
 * standalone. {@link Varve} is its entry point. To add a command, see the package {@code command}.
 */
package dev.varve.cli;
