/**
 * An import's Kafka records as events: decoded, and dated as the import says. Nothing here touches Kafka or a database.
 *
 * <p>{@link dev.varve.importworker.stream.event.DatedEventReader} turns a {@code ReceivedRecord} into a {@code
 * DatedEvent}. {@code StreamImport} is the import that reads them.
 */
package dev.varve.importworker.stream.event;
