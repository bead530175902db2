/**
 * Puts the parts of an import from topics together, without Kafka. A batch of records is decoded and dated, passes
 * {@code EventAdmission} and the schema check, and goes to the intake, whose step the caller writes.
 *
 * <p>Start with {@link dev.varve.importworker.stream.pipeline.PipelineFactory}. This package also has what other
 * features do to all of a stream's state, such as an erasure.
 */
package dev.varve.importworker.stream.pipeline;
