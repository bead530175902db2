/**
 * Who sent a request, and what they may do.
 *
 * <p>{@link AdminToken} and {@link OidcIssuer} check credentials, and give an {@link Authentication}. Each route names
 * its {@link Role} with {@link RequiresRole}, and code asks {@link Caller} who is calling.
 */
package dev.varve.modelservice.access;
