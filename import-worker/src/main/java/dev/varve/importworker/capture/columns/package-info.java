/**
 * Keeps the columns that no import reads out of the topics, and stores how the source compares each column. Start at
 * {@link ColumnChoice}, which has the rule, and {@link ColumnFilter}, which applies it.
 */
package dev.varve.importworker.capture.columns;
