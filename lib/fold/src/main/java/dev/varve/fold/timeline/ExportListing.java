package dev.varve.fold.timeline;

/**
 * The time during which an import lists a key: from a {@code clear} file that has the key, until (exclusive) the
 * import's next {@code clear} file or its removal.
 */
record ExportListing(int importId, long from, long until) {
    boolean covers(long time) {
        return from <= time && time < until;
    }
}
