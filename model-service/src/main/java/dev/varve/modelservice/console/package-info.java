/**
 * What all pages of the web console share. The pages are in the packages below this one, and their Qute templates under
 * {@code templates/console}. They call the same classes as the API does.
 *
 * <p>A route takes a {@link Form}, and answers through {@link ConsoleResponses}.
 */
package dev.varve.modelservice.console;
