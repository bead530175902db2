package dev.varve.core.api;

/** A model version as a model file. */
public record ModelText(int version, String yaml) {}
