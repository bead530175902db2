package dev.varve.files.format;

import dev.varve.files.content.CellMarkers;
import dev.varve.files.content.FileContent;
import dev.varve.files.content.FileRowReader;
import dev.varve.files.layout.DataRows;
import dev.varve.files.layout.KeyColumn;
import dev.varve.files.layout.LayoutWarnings;
import dev.varve.files.layout.RawRows;
import dev.varve.model.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOSupplier;

/**
 * What a {@link FileFormat} is given for one pass over a file.
 *
 * @param magic the file's first bytes, one character each
 * @param start gives the start of the file's text, and refuses a file that is no text
 * @param temporaryFiles creates an empty file, for a format that needs random access; the format must delete it
 * @param wanted the names of the columns that the import reads, which help to find the header; empty without an import
 * @param key the columns of the business key, which help to tell rows from notes; empty if they are unknown
 */
record FilePass(
        FileContent content,
        String magic,
        Supplier<String> start,
        Source.Files settings,
        CellMarkers markers,
        Supplier<Path> temporaryFiles,
        List<String> wanted,
        List<KeyColumn> key,
        LayoutWarnings warnings) {

    /** For a format whose tables may have a footer or repeat their header: reads only the data among the raw rows. */
    Optional<FileRowReader> dataOf(IOSupplier<RawRows> raw) {
        return Optional.of(DataRows.of(() -> open(raw), key, content, markers, warnings));
    }

    private RawRows open(IOSupplier<RawRows> raw) {
        try {
            return raw.get();
        } catch (IOException e) {
            throw content.refusal(e);
        }
    }
}
