package dev.varve.fold.observation;

import dev.varve.model.Import;

/**
 * What holds for all rows of one file.
 *
 * @param clear whether the file is complete, so that the import's keys which it lacks are deleted
 * @param chained whether the job stored only the rows that differ from the import's previous chained job
 * @param undone an undone job says nothing, but later chained jobs still build on its rows
 * @param ignoresListings whether its {@code clear} also deletes keys that another import's export lists, as it did in
 *     the first release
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
