/**
 * Finds the table among what tools and reports put around it. {@link Header} finds the rows that name the columns, below
 * any titles. {@link DataRows} then skips underlines, repeated headers, totals, row counts and notes; the other classes
 * each recognize one of those. A line that could be a row is never skipped. docs/files.md lists the cases.
 */
package dev.varve.files.layout;
