package dev.varve.importworker.stream.read;

import dev.varve.importworker.stream.state.SourcePartition;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a batch moves its stream on. The batch commits only if the stream still stands where the batch was computed from.
 *
 * @param revision the stream's revision when the batch was read
 * @param raisesRevision whether the batch changes state that another worker may be computing its own batch from
 * @param nextOffsets for each partition as it stood before the batch, the offset at which to read on
 * @param pause why the stream pauses after this batch
 * @param stop why it stops after this batch
 */
record StreamAdvance(
        long revision,
        boolean raisesRevision,
        Map<SourcePartition, Long> nextOffsets,
        @Nullable String pause,
        @Nullable Stop stop) {

    /** The next event doesn't fit that version of the model. The stream goes on once there is a later one. */
    record Stop(String reason, Set<String> lostColumns, int modelVersion) {}
}
