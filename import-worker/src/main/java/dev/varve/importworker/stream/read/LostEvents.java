package dev.varve.importworker.stream.read;

import dev.varve.importworker.stream.state.SourcePartition;
import org.jspecify.annotations.Nullable;

/**
 * Events of a lane that its import had not read and never can.
 *
 * @param what a sentence that says which
 * @param onward where the partition could be read on, if it still exists: in a new lane where its offsets no longer
 *     mean what they did
 */
public record LostEvents(
        SourcePartition lane, String what, @Nullable SourcePartition onward) {}
