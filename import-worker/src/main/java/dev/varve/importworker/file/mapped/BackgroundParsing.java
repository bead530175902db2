package dev.varve.importworker.file.mapped;

import com.google.common.collect.Iterators;
import dev.varve.files.content.FileRow;
import dev.varve.files.content.FileRowReader;
import dev.varve.platform.concurrent.ReadAhead;
import java.util.List;

/** Parses a file on another thread, while the caller maps the rows that came before. */
public final class BackgroundParsing {
    private BackgroundParsing() {}

    /** Use and close the result in place of the given reader. */
    public static FileRowReader of(FileRowReader reader, int rowsPerPart) {
        ReadAhead<List<FileRow>> parts = new ReadAhead<>(reader.smallParts(rowsPerPart));
        return new FileRowReader(reader.columns(), Iterators.concat(Iterators.transform(parts, List::iterator)), () -> {
            parts.close();
            reader.close();
        });
    }
}
