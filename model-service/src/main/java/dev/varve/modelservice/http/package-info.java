/**
 * The REST API. The classes named {@code *Resource} have its routes, and only pass requests on.
 *
 * <p>A request passes {@link ApiGate}, {@link RoleCheck}, {@link BodyLimits} and {@link JsonBodies}, and {@link
 * ProblemResponses} answers for whatever fails. The console's requests also pass all but the first.
 */
package dev.varve.modelservice.http;
