package dev.varve.importworker.spool;

import dev.varve.model.error.Refusal;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Where a worker keeps a file's rows until they are staged, so that its memory need not grow with the file. */
@Singleton
public class SpoolFolder {
    private final Path folder;

    public SpoolFolder(@ConfigProperty(name = "varve.spool") Path folder) {
        this.folder = folder;
    }

    /** A file for its owner alone. It loses its name at once, so nothing is left behind if the worker dies. */
    FileChannel open() throws IOException {
        return FileChannel.open(
                namedFile(), StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** An empty file for its owner alone, which the caller must delete. */
    public Path namedFile() {
        try {
            return Files.createTempFile(Files.createDirectories(folder), "varve-", ".spool");
        } catch (IOException e) {
            throw failure(e);
        }
    }

    RuntimeException failure(IOException cause) {
        return cause instanceof ClosedByInterruptException
                ? new IllegalStateException(new InterruptedException())
                : new Refusal("The import worker can't keep rows in " + folder + " (" + cause
                        + "). For a file it needs about twice its size there; VARVE_SPOOL names another folder.");
    }
}
