/**
 * The JSON bodies of the REST API, which the model service and the command share. {@link Requests} has the requests,
 * and most other records are answers.
 *
 * <p>Clients rely on the names here: those of components are the JSON fields, and those of records are the schemas of
 * the OpenAPI document.
 */
package dev.varve.protocol.api;
