/**
 * The model service's connection to PostgreSQL. Every store of the other packages runs its SQL through {@link
 * ModelDatabase}, and messages leave through {@link ModelOutboxStore}.
 */
package dev.varve.modelservice.database;
