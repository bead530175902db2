/**
 * The stored versions of the model. Start at {@link ModelVersions}, from which every other package gets the current
 * one. The package {@code apply} makes new ones.
 */
package dev.varve.modelservice.model;
