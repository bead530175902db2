/**
 * The ways in which files spell numbers and dates, such as {@code 1.234,5} or {@code 28/10/2026}. Each is a {@link
 * ValueForm}. Which one a column has is decided in the package {@code column}.
 */
package dev.varve.files.form;
