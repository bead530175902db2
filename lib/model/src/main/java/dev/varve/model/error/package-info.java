/** {@link Refusal}, the exception for whatever a user can correct. All modules throw it. */
package dev.varve.model.error;
