package dev.varve.importworker.file.shape;

import dev.varve.importworker.file.content.FileRowReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An import's source rows: one file's, or those of several that are joined. */
public interface FileInput {

    /** Starts a pass over them. */
    FileRowReader open();

    /** How far the pass has got, from 0 to 1, if that is known. */
    @Nullable
    Double progress();

    /** How many rows the primary file has, given how many a pass gave. */
    default long read(long given) {
        return given;
    }

    /** What the user should know of the latest pass. */
    default List<String> warnings() {
        return List.of();
    }
}
