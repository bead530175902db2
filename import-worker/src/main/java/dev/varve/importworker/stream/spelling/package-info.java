/**
 * How the values of a captured database are spelled and compared. The first release spelled some values otherwise, such
 * as {@code char(n)} with its padding. An entity that it filled keeps that spelling, so that no key gets a second
 * history, until {@code varve reprocess --respell}.
 *
 * <p>Start with {@link dev.varve.importworker.stream.spelling.SourceSpelling}.
 */
package dev.varve.importworker.stream.spelling;
