/**
 * Works out the next model from the current one and some model files, and describes what applying it would do to stored
 * history. Start at {@link Planner}. It merges the files into the model ({@link ModelMerger}), validates the result,
 * assigns ids ({@link IdAssigner}) and lists the differences ({@link ModelChanges}).
 */
package dev.varve.model.plan;
