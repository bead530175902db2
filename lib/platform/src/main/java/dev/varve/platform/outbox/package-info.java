/**
 * Sends a message if and only if a transaction commits, and keeps users' values off the topics.
 *
 * <p>Start with {@link Outbox}, the sender's side. What it puts on a topic is an {@link OutboxRecord}, by which the
 * reader fetches the message from the sender's {@link OutboxTable}.
 */
package dev.varve.platform.outbox;
