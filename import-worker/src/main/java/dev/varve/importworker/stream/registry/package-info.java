/** Fetches the Avro schemas that records name from a source's schema registry. Start at {@link SchemaRegistry}. */
package dev.varve.importworker.stream.registry;
