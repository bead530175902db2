/**
 * Holds a file's rows between mapping and staging, without keeping them in memory. Start with {@link FileRowStore}, which
 * keeps most rows in a spool on disk and the rest in a temporary table. {@link ScratchStore} owns the job's connection and
 * temporary files. {@link FaultyRowStore} finds the rows that fail the job or are rejected.
 */
package dev.varve.importworker.file.mapped;
