/**
 * Imports from Kafka topics. Most tests get their entity from {@link StreamedEntity}.
 */
package dev.varve.e2e.stream;
