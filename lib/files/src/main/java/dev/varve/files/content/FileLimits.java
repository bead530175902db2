package dev.varve.files.content;

/** How large the parts of a file may be. Sizes of text are in characters. */
public final class FileLimits {
    public static final int CELL = 4_000_000;
    public static final int ROW = 16_000_000;
    public static final int COLUMNS = 16_384;

    /** A workbook's shared texts and styles, which are held in memory while it is read. */
    public static final long WORKBOOK_PART_BYTES = 256_000_000;

    private static final long ALWAYS_UNPACKED_BYTES = 256_000_000;
    private static final int UNPACKED_FACTOR = 500;

    public static final String PAST_CELL = "a cell is past the limit of 4 million characters";
    public static final String PAST_ROW = "the row is past the limit of 16 million characters";
    public static final String PAST_COLUMNS = "there are more columns than the limit of " + COLUMNS;
    public static final String PAST_UNPACKED = "unpacks to more than the limit of 256 MB or " + UNPACKED_FACTOR
            + " times its size, whichever is more. If that is right, load it as plain text.";

    private FileLimits() {}

    static long unpackedBytes(long packed) {
        return Math.max(ALWAYS_UNPACKED_BYTES, UNPACKED_FACTOR * packed);
    }
}
