/**
 * What the commands print. All of it goes through {@link Terminal}; the other classes put jobs, plans and tables into
 * words.
 */
package dev.varve.cli.output;
