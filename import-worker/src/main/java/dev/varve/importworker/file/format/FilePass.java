package dev.varve.importworker.file.format;

import dev.varve.importworker.file.content.CellMarkers;
import dev.varve.importworker.file.content.FileContent;
import dev.varve.importworker.file.content.FileRowReader;
import dev.varve.importworker.file.layout.DataRows;
import dev.varve.importworker.file.layout.KeyColumn;
import dev.varve.importworker.file.layout.LayoutWarnings;
import dev.varve.importworker.file.layout.RawRows;
import dev.varve.importworker.spool.SpoolFolder;
import dev.varve.model.Source;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOSupplier;

/**
 * What a {@link FileFormat} is given for one pass over a file.
 *
 * @param magic the file's first bytes, one character each
 * @param start gives the start of the file's text, and refuses a file that is no text
 * @param wanted the names of the columns that the import reads, which help to find the header; empty without an import
 * @param key the columns of the business key, which help to tell rows from notes; empty if they are unknown
 */
record FilePass(
        FileContent content,
        String magic,
        Supplier<String> start,
        Source.Files settings,
        CellMarkers markers,
        SpoolFolder spool,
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
