/**
 * Puts the parts of an import from topics together, without Kafka. {@link
 * dev.varve.importworker.stream.pipeline.PipelineFactory} makes them, and {@code TakenBatch} shows the way of one batch
 * through them; start there.
 *
 * <p>This package also has what other features do to all of a stream's state, such as an erasure.
 */
package dev.varve.importworker.stream.pipeline;
