/**
 * Stages a file's rows, and for a full export only how it differs from the one before it. Start with {@link
 * FileBatchWriter}. {@link ClearGuard} and {@link KeyProtection} keep a damaged export from deleting real keys.
 *
 * <p>The rules of a chain of exports are beside the fold that reads it: {@link dev.varve.fold.timeline.ExportChain} and
 * {@link dev.varve.fold.timeline.ExportReach}.
 */
package dev.varve.importworker.file.export;
