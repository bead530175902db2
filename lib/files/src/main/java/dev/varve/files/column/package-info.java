/**
 * Reads a file's columns as typed values. The hard part is to find each column's form of numbers or dates, from its cells
 * and from the import's earlier files. Start with {@link ColumnReaders}, which gives the mapper its rows; {@link
 * FormChoice} has the rules.
 */
package dev.varve.files.column;
