package dev.varve.mapping.reading;

/** A business key of one side of a {@link ReadingImport}. */
public record InputKey(int side, String key) {}
