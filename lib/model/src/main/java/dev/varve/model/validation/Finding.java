package dev.varve.model.validation;

import java.util.List;

/**
 * A problem that refuses a model, or a warning about it.
 *
 * @param path the keys and list indexes that lead there in a model file, where an entity goes by its slug and a
 *     source by its name: {@code entities, customer, properties, 3, type}
 */
public record Finding(List<String> path, String message, boolean warning) {}
