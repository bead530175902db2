/**
 * Decodes a Kafka record, Debezium's or a plain one, into an {@link Event} with its time, its log position and its rows.
 * It needs no Kafka client and no database. Start at {@link EventDecoder}; a mapping then reads the rows through
 * {@link EventRows}.
 *
 * <p>To read a new Debezium type, open {@link dev.varve.events.cell.LogicalType}. To order the events of a new
 * connector, open {@link LogPositions}.
 */
package dev.varve.events;
