/**
 * Brings the entity tables to a new model version ({@link dev.varve.loadservice.migration.Migrator}), and their views
 * to the form of a new release of Varve ({@link dev.varve.loadservice.migration.OutdatedViews}).
 */
package dev.varve.loadservice.migration;
