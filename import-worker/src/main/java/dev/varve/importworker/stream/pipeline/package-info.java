/**
 * Puts the parts of an import from topics together, without Kafka: {@link PipelineFactory} makes an {@link
 * EventPipeline}, and {@link EventAdmission} stands between its reader and its intake.
 */
package dev.varve.importworker.stream.pipeline;
