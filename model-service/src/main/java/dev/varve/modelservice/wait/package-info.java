/**
 * {@code varve wait}. {@link Waits} waits for the open jobs, and then {@link StreamWait} for captures, streams and
 * their loads. {@link ReadingWait} follows that through the entities that read others. Last, {@link MirrorWait} waits until the mirrors have all of that.
 */
package dev.varve.modelservice.wait;
