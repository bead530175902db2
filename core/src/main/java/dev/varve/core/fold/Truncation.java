package dev.varve.core.fold;

import org.jspecify.annotations.Nullable;

/** A truncated source table: it deletes every key that its import holds then. */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole
public record Truncation(int importId, long time, int lane, long offset, byte @Nullable [] position) {}
