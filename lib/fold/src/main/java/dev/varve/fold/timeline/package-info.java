/**
 * Decides which of a key's observations count and when: replays, clocks that step back, tombstones, file modes, full
 * exports and truncates. Start at {@link dev.varve.fold.timeline.Timeline}, which turns observations into statements.
 */
package dev.varve.fold.timeline;
