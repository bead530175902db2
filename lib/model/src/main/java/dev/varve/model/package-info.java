/**
 * The model: everything that users define, as immutable records. Start at {@link Model}. It holds each {@link Source}
 * and each {@link Entity}, and an entity holds its properties, relationships, rules and imports.
 *
 * <p>Models are stored as JSON. The names of record components and enum constants, and the simple names of the subtypes
 * of {@link Source} and {@link Mapping}, are part of that format and must not change.
 */
package dev.varve.model;
