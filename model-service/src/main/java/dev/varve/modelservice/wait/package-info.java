/**
 * {@code varve wait}. {@link Waits} waits for the open jobs, and then {@link StreamWait} for captures, streams and
 * their loads.
 */
package dev.varve.modelservice.wait;
