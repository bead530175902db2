package dev.varve.fold.refold;

import dev.varve.fold.memory.WindowedList;

/**
 * How much a refold takes at a time. The result is the same for any limits, which tests show by setting them low.
 *
 * @param keys the most keys that are read and written together
 * @param observationBytes the most bytes of observations that are folded together. Their versions and rows take a few
 *     times as much. A key that has more is folded in windows.
 * @param windowBytes the bytes of rows after which such a key's changes are written
 * @param checkpointAfter the number of observations from which a key gets a checkpoint. For fewer, its queries would
 *     cost more than it saves.
 */
public record RefoldLimits(int keys, long observationBytes, long windowBytes, int checkpointAfter) {
    public static final RefoldLimits DEFAULT = new RefoldLimits(5_000, 8 << 20, WindowedList.WINDOW_BYTES, 100);
}
