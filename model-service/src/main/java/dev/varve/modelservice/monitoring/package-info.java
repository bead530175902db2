/**
 * Metrics ({@link PipelineMetrics}) and wellness checks ({@link PipelineHealth}) of the whole pipeline, read from the
 * database.
 */
package dev.varve.modelservice.monitoring;
