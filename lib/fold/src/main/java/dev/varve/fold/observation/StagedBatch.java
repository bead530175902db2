package dev.varve.fold.observation;

import java.util.List;

/**
 * What one transaction added to an entity's staging. An entity's batches count up from 1 in the order of their commits,
 * so "all batches up to n" is a state that staging really had.
 *
 * @param dryRun whether only its own load sees it, in a transaction that is rolled back
 * @param read source rows, as is {@code rejected}
 * @param stateWarnings further warnings, which the job shows only for as long as their cause lasts
 */
public record StagedBatch(
        long number,
        long job,
        Kind kind,
        Scope scope,
        boolean dryRun,
        long read,
        long rejected,
        List<String> warnings,
        List<String> stateWarnings) {

    public enum Kind {
        /** Part of a stream. Neighbours of one job may be loaded together. */
        EVENTS,
        FILE,
        /** Another tool's table, whose rows may bring their surrogate keys. */
        ADOPTION,
        /** An undo, a retry or a reprocessing. */
        CORRECTION,
        /** A {@link PeriodCorrection}. */
        PERIOD,
        /** Stages nothing. From it on, no file {@link FileJob#ignoresListings ignores listings}. */
        CLEAR_UPGRADE,
        /** Forgets a key. In the key's place it lists its SHA-256 in hex, since the list outlives the job. */
        ERASURE,
        /** Stages nothing, and has its load name the rows that differ. */
        CHECK
    }

    /** The keys whose history the batch may have changed. */
    public enum Scope {
        LISTED,
        /** The listed keys first, then all others. */
        ALL,
        /** Staging holds this large batch alone, with one row for each key, in its file's order. No keys are listed. */
        SOLE
    }
}
