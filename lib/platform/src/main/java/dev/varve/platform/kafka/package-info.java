/**
 * How a service reaches Varve's own topics.
 *
 * <p>Services receive through SmallRye's channels, which {@code microprofile-config.properties} configures, and send
 * through the {@link Bus}. {@link OwnCluster} creates the topics. {@link MessageDeserializer} types the channels, and
 * {@link UnreadableRecords} drops what it cannot read. {@link ExpressionClient} asks the expression worker, and gets
 * its replies from a {@link ReplyListener}.
 */
package dev.varve.platform.kafka;
