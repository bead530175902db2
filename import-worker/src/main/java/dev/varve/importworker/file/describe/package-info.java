/**
 * Answers questions about an uploaded file without loading it. {@link FileProfile} finds the types and the key that {@code
 * varve init} proposes, and {@link SampleFileHandler} gives the first rows for previews.
 */
package dev.varve.importworker.file.describe;
