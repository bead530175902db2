/**
 * Regular expressions with Python's syntax and meaning, matched in linear time by RE2/J. Start at {@link Regex};
 * {@link Alphabet} explains how the differences between the two are bridged.
 */
package dev.varve.expression.regex;
