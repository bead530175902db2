/**
 * Fixtures for the tests of all modules: {@link TestModels} makes a model from YAML, and {@link TestDatabase} gives a
 * real PostgreSQL database with Varve's schemas.
 */
package dev.varve.testing;
