/**
 * Help with writing a model, which stores nothing: first drafts ({@link ModelDrafts}), previews of sources ({@link
 * SourcePreviews}), and trying an expression ({@link ExpressionTrials}). The workers do the reading and the evaluating.
 */
package dev.varve.modelservice.authoring;
