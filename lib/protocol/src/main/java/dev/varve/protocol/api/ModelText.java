package dev.varve.protocol.api;

import org.jspecify.annotations.Nullable;

/** A model version as a model file, and who made it; nobody made version 0. */
public record ModelText(int version, @Nullable String createdBy, String yaml) {}
