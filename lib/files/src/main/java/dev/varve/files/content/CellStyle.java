package dev.varve.files.content;

/** What a file's format tells about its cells. */
public enum CellStyle {
    /** Nothing. */
    PLAIN,
    /** Machines write the format, so the point in {@code 1.234} is presumed to be a decimal point. */
    DECIMAL_POINT,
    /** The format is usual where numbers have a decimal comma, so {@code 2,4} is likelier a number than a list. */
    DECIMAL_COMMA,
    /** The cells were padded with spaces, which the reader has dropped. */
    PADDED,
    /** Numbers keep only 15 digits, and a line break in a cell takes no line. */
    SPREADSHEET
}
