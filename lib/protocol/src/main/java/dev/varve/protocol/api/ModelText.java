package dev.varve.protocol.api;

import org.jspecify.annotations.Nullable;

/** A model version as a model file. {@code createdBy} is null for version 0, the empty model. */
public record ModelText(int version, @Nullable String createdBy, String yaml) {}
