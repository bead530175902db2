package dev.varve.files.layout;

import dev.varve.model.value.ValueType;
import java.util.List;

/**
 * A column that identifies a file's rows, as the model describes it. It helps to tell rows from notes and totals.
 *
 * @param names its alternative names
 */
public record KeyColumn(List<String> names, ValueType type) {}
