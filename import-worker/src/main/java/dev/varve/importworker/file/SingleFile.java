package dev.varve.importworker.file;

import dev.varve.importworker.file.format.FileTable;
import dev.varve.importworker.file.format.KeyColumn;
import dev.varve.importworker.file.format.SourceFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The input of an import without joins. */
record SingleFile(SourceFile file, List<String> wanted, List<KeyColumn> key) implements Input {
    @Override
    public FileTable open() {
        return file.open(wanted, key).ahead();
    }

    @Override
    public @Nullable Double progress() {
        return file.progress();
    }
}
