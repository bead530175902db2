package dev.varve.importworker.file.format;

/** How large the parts of a file may be. Sizes of text are in characters. */
final class FileLimits {
    static final int CELL = 4_000_000;
    static final int ROW = 16_000_000;
    static final int COLUMNS = 16_384;

    /** A workbook's shared texts and styles, which are held in memory while it is read. */
    static final long WORKBOOK_PART_BYTES = 256_000_000;

    private static final long ALWAYS_UNPACKED_BYTES = 256_000_000;
    private static final int UNPACKED_FACTOR = 500;

    static final String PAST_CELL = "a cell is past the limit of 4 million characters";
    static final String PAST_ROW = "the row is past the limit of 16 million characters";
    static final String PAST_COLUMNS = "there are more columns than the limit of " + COLUMNS;
    static final String PAST_UNPACKED = "unpacks to more than the limit of 256 MB or " + UNPACKED_FACTOR
            + " times its size, whichever is more. If that is right, load it as plain text.";

    private FileLimits() {}

    static long unpackedBytes(long packed) {
        return Math.max(ALWAYS_UNPACKED_BYTES, UNPACKED_FACTOR * packed);
    }
}
