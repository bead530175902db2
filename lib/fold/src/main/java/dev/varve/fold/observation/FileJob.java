package dev.varve.fold.observation;

import dev.varve.model.Import;

/**
 * What holds for all rows of one file.
 *
 * @param chained whether the job stored only its differences from the import's chained job before it
 * @param undone an undone job says nothing, but later jobs of its chain still build on its rows
 * @param ignoresListings whether its {@code clear} also deletes keys that another import lists, as in the first release
 */
public record FileJob(
        long batch,
        long job,
        int importId,
        long time,
        Import.Mode mode,
        boolean clear,
        boolean chained,
        boolean undone,
        boolean ignoresListings) {}
