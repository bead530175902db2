/**
 * The console's pages that show and edit the model.
 *
 * <p>{@link ModelPages} shows it. {@link EditResource} takes a form, {@link EntityEdits} changes the entity, and {@link
 * ModelSaver} applies the result as a model file.
 */
package dev.varve.modelservice.console.model;
