package dev.varve.importworker.file.shape;

import dev.varve.importworker.file.content.FileRowReader;
import dev.varve.importworker.file.format.SourceFile;
import dev.varve.importworker.file.layout.KeyColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The input of an import without joins. */
public record SingleFile(SourceFile file, List<String> wanted, List<KeyColumn> key, int batchRows)
        implements FileInput {
    @Override
    public FileRowReader open() {
        return file.open(wanted, key).readingAhead(batchRows);
    }

    @Override
    public @Nullable Double progress() {
        return file.progress();
    }

    @Override
    public List<String> warnings() {
        return file.warnings();
    }
}
