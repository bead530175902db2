package dev.varve.files.format;

import dev.varve.files.content.FileRowReader;
import java.io.IOException;
import java.util.Optional;

/** One file format. It recognizes its files by their content, since names often lie. */
@FunctionalInterface
interface FileFormat {
    /** Starts to read the file's rows of data; empty if the file is not in this format. */
    Optional<FileRowReader> open(FilePass file) throws IOException;
}
