package dev.varve.importworker.file.mapped;

/**
 * The numbers of rows at which a file job changes its way of working. None of them affects its result.
 *
 * @param rows how many rows are read, mapped or fetched at a time
 * @param rowsToEstimate after this many, the job's progress tells well enough how many rows the file has
 * @param bulkRows from this many on, an entity's first file takes the fast path that fills its table in one pass
 */
public record FileBatchSizes(int rows, int rowsToEstimate, int bulkRows) {
    public static final FileBatchSizes DEFAULT = new FileBatchSizes(10_000, 20_000, 50_000);
}
